#pragma once

#include "io/CubeLayout.h"
#include "io/Registry.h"
#include "model/ValueRules.h"
#include "texel/Cube.h"
#include "workflows/ArrayPart.h"

namespace tb {

struct ExportRequest {
    Path path; ///< Its extension chooses the kind of file. A series adds to its stem: sky_px.png, stack_007.png.
    ArrayPart part;
    std::optional<CubeLayout> layout;
    double yawDegrees = 0;   ///< For a panorama.
    bool series = false;     ///< One file for each image, even where one file could hold them all.
    bool keepValues = false; ///< Neither encode nor decode sRGB.
    bool normalize = false;  ///< Scale integers that the file stores as another type.
    bool replace = false;    ///< Existing files may be replaced.
};

struct ExportedFile {
    Path path;
    Descriptor descriptor; ///< Of what the file holds.
    size_t firstImage = 0; ///< In the array.
};

/// What a save will write, and what it will lose.
struct ExportPlan {
    const Encoder* encoder = nullptr;
    std::vector<ExportedFile> files;
    size_t firstLevel = 0;
    std::optional<CubeLayout> layout; ///< Set where each cube becomes one image.
    texel::Equirect equirect;
    ConversionOptions conversion;
    Tags tags; ///< Of the files.
    bool replace = false;
    Notes losses; ///< What the files will not keep.
    Notes notes;
};

/// The paths that the plan writes, with the descriptions beside raw files.
std::vector<Path> writtenPaths(const ExportPlan& plan);

Result<ExportPlan> planExport(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request);

} // namespace tb
