#pragma once

// What linked panes take from each other. Places are relative, so that arrays of different sizes show the same part.

#include "view/ViewSettings.h"

namespace tb {

struct PaneLinks {
    bool position = true; ///< And the zoom, or the camera.
    bool slice = true;    ///< The layer, face or slice, and the mip level.
    bool tone = true;     ///< The range, exposure, color map, channels and marks.

    bool operator==(const PaneLinks&) const = default;
};

/// What a pane shows of an array that is compared with a second one.
enum class PaneShows : std::uint8_t { Values, Reference, Wipe, Errors };
inline constexpr std::array kPaneShowsNames{"values", "reference", "wipe", "errors"};

/// An array as a pane has it.
struct ViewedArray {
    Descriptor descriptor;
    Tags tags;
    ViewSettings view;
};

/// The parts in which two views of one array differ. An automatic range is no difference.
PaneLinks changedParts(const ViewSettings& before, const ViewSettings& after);

/// Does nothing unless both have the same flat mode, or cameras of one kind.
void takePosition(const ViewedArray& leader, ViewedArray& follower);
/// Layers go by their number, and a volume's slices by their relative depth. It leaves the mip level.
void takeSlice(const ViewedArray& leader, ViewedArray& follower);
void takeTone(const ViewedArray& leader, ViewedArray& follower);
/// The settings of the tone exactly, for the same array.
void copyTone(const ViewSettings& from, ViewSettings& to);

/// False where one range cannot suit both: between labels, flow and other values.
bool canShareTone(const ViewedArray& one, const ViewedArray& other);
/// True where one range is likely to suit both, so that they are linked without being asked.
bool haveLikeValues(const ViewedArray& one, const ViewedArray& other);
/// The one that covers both.
std::optional<ValueRange> widerRange(const std::optional<ValueRange>& one, const std::optional<ValueRange>& other);
/// A range of the leader's values in the follower's. Between an integer and a normalized format, the codes are alike.
ValueRange rangeFor(const ViewedArray& leader, ValueRange range, const ViewedArray& follower);

/// The follower's texel at the same relative place, in the level that it shows. It is in the image that takeSlice()
/// would choose for the texel if `followsSlice`, and else in the one that the follower shows.
PickedTexel sameTexel(const ViewedArray& leader, const PickedTexel& texel, const ViewedArray& follower,
                      bool followsSlice);
/// The same for a region. Empty for one across the slices of a volume that the follower does not share.
std::optional<Region> sameRegion(const ViewedArray& leader, const Region& region, const ViewedArray& follower,
                                 bool followsSlice);

} // namespace tb
