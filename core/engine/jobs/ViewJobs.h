#pragma once

// The jobs that show an array. Each one's target is that array.

#include "document/Snapshot.h"
#include "measure/FetchExplanation.h"
#include "measure/Readout.h"
#include "view/Drawing.h"
#include "view/Marks.h"

#include <QImage>

namespace tb {

struct JobContext;

/// The target has an array for each layer of the composition's scene.
struct DrawFrame {
    Composition composition;
    Result<DrawnView> run(JobContext& context) const;
};

/// The reply has memory of its own. A frame's is megabytes however small it is, and many arrays may open at once.
struct DrawThumbnail {
    Scene scene;
    Result<QImage> run(JobContext& context) const;
};

struct ReadTexel {
    PickedTexel texel;
    Result<TexelReadout> run(JobContext& context) const;
};

/// The error that a difference layer shows at a texel. The target has the layer's sources.
struct ReadError {
    Layer layer;
    PickedTexel texel;
    Result<float> run(JobContext& context) const;
};

struct ReadTexels {
    Region region;
    Result<TexelPatch> run(JobContext& context) const;
};

struct ExplainFetch {
    Sampling sampling;
    FetchPoint point;
    Result<FetchExplanation> run(JobContext& context) const;
};

struct FindAutoRange {
    ViewSettings view;

    Result<std::optional<ValueRange>> run(JobContext& context) const;
};

struct FindImageRanges {
    ViewSettings view;

    Result<std::shared_ptr<const std::vector<ValueRange>>> run(JobContext& context) const;
};

struct FindMarked {
    ViewSettings view;
    MarkedSearch search;
    Result<std::optional<FoundMark>> run(JobContext& context) const;
};

struct CopiedTexels {
    Snapshot exact;
    QImage picture; ///< The first image, for other programs: color with its alpha, and data as it is shown.
};

struct CopyTexels {
    Region region;
    ViewSettings view;
    Result<CopiedTexels> run(JobContext& context) const;
};

} // namespace tb
