#pragma once

// How an input is read when it is to become whole cubes, layers, faces or slices of an array that exists.

#include "document/Snapshot.h"
#include "edits/EditPart.h"
#include "import/ImportRequest.h"

#include <variant>

namespace tb {

struct Limits;

/// Files and folders, or texels that were copied from an array or the clipboard.
using LayerSource = std::variant<std::vector<Path>, Snapshot>;

struct InputReading {
    std::optional<size_t> from; ///< One of the input's cubes where cubes are loaded, and else one of its images.
    std::optional<CubeLayout> layout;
    double yawDegrees = 0;
    bool mirror = false;
    bool scales = false;           ///< Otherwise images of another size are refused.
    std::optional<SliceGrid> grid; ///< Cuts the pictures of files into layers or slices.

    bool operator==(const InputReading&) const = default;
};

/// What each cube or image of an input has to fill.
struct InputSlot {
    Descriptor array;
    size_t level = 0;
    Extent size; ///< Of one image.
    bool takesCubes = false;
    size_t levels = 1; ///< How many of the input's own mip levels it has use for.

    size_t imagesPerLayer() const { return takesCubes ? kFaces : 1; }
    bool operator==(const InputSlot&) const = default;
};

/// Fails unless the part is one image, a rectangle of one, or one whole cube.
Result<InputSlot> slotOfPart(const Descriptor& array, const EditPart& part);
InputSlot slotOfNewLayers(const Descriptor& array);

/// What an input holds for a slot, as far as its headers tell.
struct InputPlan {
    Descriptor descriptor; ///< Of files as they would open on their own, or of the copied texels.
    size_t layers = 1;     ///< Its cubes or images, by what the slot takes.
    std::optional<CubeLayout> layout;
    std::optional<Extent> size; ///< Of one face or image. Empty for a panorama, and for files that differ in size.
    size_t firstLevel = 0;      ///< With `levels`, those of its own mip levels that fit the slot.
    size_t levels = 1;
    bool needsScaling = false;
    ImportRequest request; ///< For files.
};

/// Heeds neither `from` nor `scales`: checkInputFits() does.
Result<InputPlan> planInput(const LayerSource& source, const InputSlot& slot, const InputReading& reading,
                            const Limits& limits);
/// The same for the texels of an array.
Result<InputPlan> planInput(const Descriptor& held, const InputSlot& slot, const InputReading& reading);

/// Returns how many cubes or images are taken.
Result<size_t> checkInputFits(const InputPlan& plan, const InputSlot& slot, const InputReading& reading);

/// The grid that would cut an input of one picture into several images of the slot's size, if there is one.
std::optional<SliceGrid> fittingGrid(const InputPlan& plan, const InputSlot& slot);

/// True for an input that is whole cubes, or is meant to be, rather than the picture of one face.
bool looksLikeCubes(const std::vector<Path>& inputs, const Limits& limits);
bool looksLikeCubes(const Descriptor& held);

} // namespace tb
