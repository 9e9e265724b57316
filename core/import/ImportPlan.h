#pragma once

#include "import/ImportRequest.h"
#include "io/Registry.h"
#include "model/Limits.h"
#include "model/ValueRules.h"

namespace tb {

class ReadAhead;

/// Images of a file, or a rectangle of one, and where they go in the array.
struct ImagePlacement {
    Region from; ///< In the file's first level, as it is stored.
    texel::Orientation orientation;
    size_t targetImage = 0;
};

struct ImportPart {
    SourceFile file;
    std::vector<ImagePlacement> placements; ///< For a panorama, one whose target is the first face of its cube.
    Tags fileTags;                          ///< Those of the decoder before the request replaced them.
    size_t level = 0;                       ///< Of the array, where each level has files of its own.
};

/// The array that some files become and how, worked out from their headers alone.
struct ImportPlan {
    Descriptor descriptor;
    /// Where images become linear memory: the array that is loaded first, whose texels are then put in one row.
    std::optional<Descriptor> beforeFlattening;
    Tags tags;
    std::vector<ImportPart> parts;
    std::optional<CubeLayout> layout; ///< Where images became cubes.
    std::optional<SliceGrid> grid;    ///< Where pictures were cut into slices or layers.
    size_t levelFiles = 0;            ///< The count of levels that have files of their own, loaded or not.
    texel::Equirect equirect;
    size_t levelsFromFiles = 1; ///< The rest are generated.
    ConversionOptions conversion;
    bool namesFormat = false;      ///< The user has asked for the format, and so for its precision.
    bool acceptsNarrowing = false; ///< And for clamping 64-bit values to 32 bits.
    Notes notes;
    std::optional<SliceInfo> tensor;      ///< Where the array is to show a slice of one. Loading may yet shorten that.
    std::shared_ptr<ReadAhead> readAhead; ///< Of the same request, where the caller has begun one.

    /// False for a slice that is gathered from its tensor, rather than streamed from the file.
    bool isDecoded() const;
    /// The levels that are read from each file.
    size_t levelsInEachFile() const { return levelFiles > 0 ? 1 : levelsFromFiles; }
};

/// Reads no texels, except of faces whose names have several readings. The descriptor may break the limits, which only
/// decide whether it gets the surface flag, and what becomes of a format that the driver lacks.
Result<ImportPlan> planImport(const ImportRequest& asked, const Limits& limits);

} // namespace tb
