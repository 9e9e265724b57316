#pragma once

// What the .cu files offer. They see only core/texel, because nvcc rejects some of the libraries that the rest uses.
// Every launch goes to the default stream of the current context, and returns null or the runtime's error text.

#include "texel/Shape.h"
#include "texel/Survey.h"
#include "texel/kernels/Kernel.h"
#include "texel/view/Panel.h"

namespace tb::cuda {

/// A region as a kernel reaches it: in place through a surface, or as a copy in linear scratch memory.
struct DeviceRegion {
    unsigned long long surface = 0; ///< 0 where `linear` is used.
    texel::Shape shape = texel::Shape::TwoD;
    texel::Int3 corner{};
    texel::LinearStorage linear{}; ///< With a surface, only its element size counts.
    texel::TexelFormat format{};
    texel::Int3 size{};
};

/// One mip level of a texture object.
struct DeviceTexture {
    unsigned long long object = 0;
    texel::Shape shape = texel::Shape::TwoD;
    texel::TexelFormat format{};
    texel::Int3 size{};
    float level = 0;
    texel::Float3 scale{1, 1, 1}; ///< From texels to the texture's coordinates.
    /// For YUV, which has no texture object: a copy in linear memory, and how to read it.
    texel::LinearStorage linear{};
    texel::YuvDisplay yuv{{}, true};
};

/// Runs a kernel over `elements` of one plane of the target. `clamped` is a counter in device memory.
const char* launchKernel(const texel::Kernel& kernel, const DeviceRegion& source, const DeviceRegion& target, int plane,
                         texel::Int3 elements, unsigned long long* clamped);

constexpr int kSurveyWarps = 4096;

struct SurveyResults {
    unsigned long long counts[4][texel::kHistogramBins]; ///< Must start as zeros.
    texel::ChannelSums sums[kSurveyWarps][4];
};

const char* launchSurvey(const DeviceRegion& source, texel::Binning binning, SurveyResults* results);

const char* launchFetch(const DeviceTexture& texture, const texel::Float4* coordinates, texel::Float4* values,
                        size_t count);

const char* launchPanel(const DeviceTexture& texture, const texel::Panel& panel, const texel::Tone& tone,
                        texel::Pixel* frame, int frameWidth);

/// Fails where this build holds no code that the current GPU can run.
const char* probeKernels();

} // namespace tb::cuda
