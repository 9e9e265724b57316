#pragma once

// The jobs that look at each cube of an input before it is opened.

#include "engine/jobs/ImportJobs.h"

namespace tb {

struct CubeInspection {
    ImportInspection whole;
    std::vector<std::array<Path, kFaces>> cubes; ///< As filesOfCubes() gives them.
};

/// An InspectImport that also finds the files of each cube.
struct InspectCubes {
    InspectImport whole;
    Result<CubeInspection> run(JobContext& context) const;
};

struct CubePreview {
    std::vector<Frame> faces;
    SeamReport seams;
};

/// Draws the faces of every cube, and checks its seams.
struct PreviewCubes {
    ImportRequest request;
    ImportPlan plan;
    Result<std::vector<CubePreview>> run(JobContext& context) const;
};

} // namespace tb
