#pragma once

// The jobs that try a block format on a copy of their target's texels. They apply the edit that would change the
// format, and compare as compareArrays() does. The array stays as it is.

#include "base/Error.h"
#include "model/Descriptor.h"

#include <optional>
#include <vector>

namespace tb {

struct JobContext;

/// The fields of a Redefinition that decide what becomes of the values.
struct CompressionChoice {
    Format format;
    bool normalize = false;
};

struct CompressionQuality {
    double psnr = 0;      ///< Over every channel, image and mip level. Infinite where nothing is lost.
    double colorPsnr = 0; ///< Without alpha.
    bool clamps = false;  ///< Some values lie outside the format's range.
    /// For an estimate, the share of the array's texels that was measured. Empty where all were.
    std::optional<double> sampledShare;
};

struct MeasureCompression {
    CompressionChoice choice;
    Result<CompressionQuality> run(JobContext& context) const;
};

struct CompressionErrors {
    Extent size;
    /// Row by row, the largest error among each texel's channels, where 1 is white.
    std::vector<float> errors;
    bool isThinned = false; ///< The image was too large, so these are evenly spaced blocks of it.
};

struct MapCompressionErrors {
    CompressionChoice choice;
    size_t image = 0; ///< Of the finest level.
    Extent box;       ///< The most texels that the reply may have.
    Result<CompressionErrors> run(JobContext& context) const;
};

} // namespace tb
