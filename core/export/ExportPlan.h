#pragma once

#include "export/Losses.h"
#include "io/CubeLayout.h"
#include "io/Registry.h"
#include "io/SliceGrid.h"
#include "model/ValueRules.h"
#include "pixels/ArrayPart.h"
#include "texel/Cube.h"

namespace tb {

struct ExportRequest {
    Path path; ///< Its extension chooses the kind of file. A series adds to its stem: sky_px.png, stack_007.png.
    ArrayPart part;
    std::optional<CubeLayout> layout; ///< The strips and the 3x2 arrange slices and layers too.
    double yawDegrees = 0;            ///< For a panorama.
    bool series = false;              ///< One file for each image, even where one file could hold them all.
    bool keepValues = false; ///< Convert nothing to the conventions of the file, and clamp what it cannot hold.
    bool normalize = false;  ///< Scale values that the file would clamp, and integers that it stores as another type.
    bool replace = false;    ///< Existing files may be replaced.
    std::optional<SliceGrid> grid; ///< Puts the slices or layers into one picture. Its count of them is ignored.
    bool eachLevel = false;        ///< Each mip level goes to files of its own: sky_mip1.png.
    bool takesSlice = false;       ///< Of a tensor, only the slice that the array shows.
    bool carriesEntries = false;   ///< The other tensors of its file go along, where the kind of file holds several.
};

/// As a request's grid: the compactGrid() of however many slices there are.
constexpr SliceGrid kAnyGrid{0, 0, 0};

struct ExportedFile {
    Path path;
    Descriptor descriptor;         ///< Of what the file holds.
    size_t firstImage = 0;         ///< In the array.
    size_t level = 0;              ///< Likewise.
    std::optional<SliceGrid> grid; ///< Where its one picture holds several slices or layers.
};

/// What a save will write, and what it will lose.
struct ExportPlan {
    const Encoder* encoder = nullptr;
    std::vector<ExportedFile> files;
    size_t firstLevel = 0;
    Region texels;                    ///< That are written of that level.
    bool isPart = false;              ///< They are not all of the array's finest level, or were asked for as a part.
    bool replacesSource = false;      ///< The file that the array came from is among those written.
    std::optional<CubeLayout> layout; ///< Set where each cube becomes one image.
    texel::Equirect equirect;
    ConversionOptions conversion;
    texel::Orientation flips; ///< That turn the rows the right way up.
    Tags tags;                ///< Of the files.
    bool changesBits = false; ///< The files do not get the texels as the array has them.
    /// The plan is final only once it has been made with the span of the values, which tells the next two.
    bool needsSpan = false;
    bool isOpaque = false;
    bool holdsEveryCode = false;
    bool replace = false;
    std::vector<Loss> losses;
    Notes notes;
    Path levelsName; ///< Where each level has files of its own: the name that theirs are made from.

    /// Set where the file gets the tensor's own shape and type. Of the members above, those about texels do not apply.
    struct TensorSave {
        bool takesSlice = false;
        bool carriesEntries = false; ///< From the source, which the tags then name.
        bool keepsType = true;
    };
    std::optional<TensorSave> tensor;

    bool hasLevelFiles() const { return !levelsName.empty(); }
};

/// The paths that the plan writes, with the descriptions beside raw files.
std::vector<Path> writtenPaths(const ExportPlan& plan);

Result<ExportPlan> planExport(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request,
                              const std::optional<ValueSpan>& span = std::nullopt);

/// Fails for the first loss that nobody has asked for.
Result<void> checkLosses(const ExportPlan& plan);
/// The plan's notes, and then its losses.
Notes notesWithLosses(const ExportPlan& plan);

} // namespace tb
