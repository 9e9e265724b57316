#pragma once

// The jobs that copy whole cubes and layers, and that look at an input before it goes into an array.

#include "edits/LayerInput.h"
#include "engine/jobs/ViewJobs.h"

namespace tb {

/// Whole images of the target's array, as copyImages() gives them.
struct CopyImages {
    Region images;
    Result<Snapshot> run(JobContext& context) const;
};

/// The same for the clipboard, of one image or one cube. The picture of a cube is a horizontal cross.
struct CopyLayer {
    Region images;
    ViewSettings view;
    Result<CopiedTexels> run(JobContext& context) const;
};

// The target of the others is the device of the array that would take the input.

struct InputLooksLikeCubes {
    std::vector<Path> inputs;
    Result<bool> run(JobContext& context) const;
};

struct PlannedInput {
    InputPlan plan;
    std::uint64_t fingerprint = 0;
};

struct PlanInputFiles {
    std::vector<Path> inputs;
    InputSlot slot;
    InputReading reading;
    Result<PlannedInput> run(JobContext& context) const;
};

struct InputPreview {
    DrawnView drawn;
    Notes notes;
};

/// Reads all that the edit would, so a damaged file fails here. It draws a small copy in the array's format and tags.
struct PreviewInput {
    LayerSource source;
    InputPlan plan;
    InputSlot slot;
    InputReading reading;
    Tags tags;
    ViewSettings view; ///< Of the array, for its tone.
    Viewport viewport;
    Result<InputPreview> run(JobContext& context) const;
};

} // namespace tb
