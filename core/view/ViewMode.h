#pragma once

#include "base/Error.h"
#include "model/Descriptor.h"

#include <vector>

namespace tb {

struct Composition;
struct PickedTexel;
struct SheetCell;
struct Viewport;
struct ViewSettings;

/// The index of a row in the table of ViewMode.cpp. Only the mode that suits every array has a name in code: ask the
/// row what a mode is like.
enum class ViewMode : std::uint8_t { Image };

/// The part of an array that a mode shows at once.
enum class ViewSubject : std::uint8_t {
    OneImage,
    OneCube,
    ThreeSlices,
    Volume, ///< Seen through, so that a pixel is no one texel.
    AllImages,
    AllLevels,
};

/// What dragging the picture does.
enum class ViewDrag : std::uint8_t { Pan, LookAround, Orbit };

// What the modes that lay images out flat have in common. Sheet.h has the cells that they work on.
void composeSheet(const Descriptor& descriptor, const Viewport& viewport, Composition& composition);
void centerOnSheet(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view);

/// All that is known of a view mode. Each is defined in a file of view/modes.
struct ViewModeRow {
    const char* name;   ///< On the command line and in stored views.
    const char* action; ///< The object name of its QAction.
    const char* title;
    const char* (*titleFor)(Shape) = nullptr; ///< A closer title, where the shape decides it.
    char key = 0;                             ///< Chooses the mode in the window; 0 for none.

    bool (*suits)(const Descriptor&);
    const char* whyUnsuited = "This view is for another shape.";
    bool isPreferred = false; ///< It comes before the plain image, and the first such mode opens the array.

    ViewSubject subject = ViewSubject::OneImage;
    ViewDrag drag = ViewDrag::Pan;
    bool isPlot = false;     ///< Its annotations are the picture.
    bool hasDensity = false; ///< It uses ViewSettings::density.
    bool hasLamp = false;    ///< It uses ViewSettings::lamp.
    /// Set for a mode that lights a surface: the mode that stands in for it in a difference, and through a sampler.
    const ViewModeRow* unlit = nullptr;
    /// The size of its sheet in images, or 0 where that varies. `render` then gives each texel one pixel by default,
    /// unless the picture would be very small or very large.
    size_t imagesAcross = 0;
    size_t imagesDown = 0;

    /// Where the images lie on the sheet. Null for a mode with a camera, which sets both functions below instead.
    std::vector<SheetCell> (*layOut)(const Descriptor&, const ViewSettings&) = nullptr;
    /// Adds panels and annotations to a composition that has its settings, its size and its tone.
    void (*compose)(const Descriptor&, const Viewport&, Composition&) = composeSheet;
    /// Brings a texel to the middle of the frame. The settings have already chosen its level and image.
    void (*centerOn)(const Descriptor&, const PickedTexel&, ViewSettings&) = centerOnSheet;
};

const ViewModeRow& viewModeRow(ViewMode mode);
/// In the order of the menu.
std::vector<ViewMode> allViewModes();
/// The modes that suit an array, with its default first.
std::vector<ViewMode> viewModesFor(const Descriptor& descriptor);

/// The mode itself, unless its row names another.
ViewMode unlitMode(ViewMode mode);

std::string_view viewModeName(ViewMode mode);
/// In any letter case. The failure lists the names.
Result<ViewMode> parseViewMode(std::string_view text);

inline bool isVolumeRendering(ViewMode mode)
{
    return viewModeRow(mode).subject == ViewSubject::Volume;
}

inline bool hasCamera(ViewMode mode)
{
    return viewModeRow(mode).drag != ViewDrag::Pan;
}

} // namespace tb
