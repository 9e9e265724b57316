#pragma once

// The jobs that look at files before they are opened. Each one's target is the device that the array would be on.

#include "import/ImportPlan.h"
#include "measure/Seams.h"
#include "view/Composition.h"

namespace tb {

struct JobContext;

struct PlanImport {
    ImportRequest request;
    Result<ImportPlan> run(JobContext& context) const;
};

/// Empty unless the file holds tensors. It has no target.
struct ListEntries {
    Path file;

    Result<std::vector<EntryInfo>> run(JobContext& context) const;
};

/// What the headers and the names of the files tell. The names help even where no plan can be made.
struct ImportInspection {
    Result<ImportPlan> plan;
    std::vector<Path> files;
    FaceChoices placed = kFacesAsFound; ///< Where the files that are named as the faces of one cube belong.
};

struct InspectImport {
    std::vector<Path> inputs;
    Result<ImportRequest> request; ///< Or what is wrong with the user's options.
    bool placesFaces = false;
    Result<ImportInspection> run(JobContext& context) const;
};

struct ImportPreview {
    std::vector<Frame> frames; ///< Each face on its own, or else one of the whole.
    std::optional<SeamReport> seams;
};

struct PreviewImport {
    ImportRequest request;
    ImportPlan plan;
    bool asFaces = false;
    Viewport viewport;
    Result<ImportPreview> run(JobContext& context) const;
};

} // namespace tb
