#pragma once

// What the .cu files offer. They see only core/texel, because nvcc rejects some of the libraries that the rest uses.
// Every launch goes to the default stream of the current context.

#include "texel/Element.h"
#include "texel/RawStatistics.h"
#include "texel/Shape.h"
#include "texel/Strided.h"
#include "texel/kernels/Kernel.h"
#include "texel/view/Lit.h"
#include "texel/view/Overlay.h"
#include "texel/view/Panel.h"
#include "texel/view/Sampled.h"

#include "texel/view/Subtraction.h"

namespace tb::cuda {

struct LaunchStatus {
    const char* error = nullptr; ///< The runtime's text, or null.
    bool isOutOfMemory = false;
};

/// A region as a kernel reaches it: in place through a surface, or as a copy in linear scratch memory.
struct DeviceRegion {
    unsigned long long surface = 0; ///< 0 where `linear` is used.
    texel::Shape shape = texel::Shape::TwoD;
    texel::Int3 corner{};
    texel::LinearStorage linear{}; ///< With a surface, only its element size counts.
    void* scratch = nullptr;       ///< Where `linear` is a copy of a piece, and not the array's own memory.
    texel::TexelFormat format{};
    texel::Int3 size{};
};

/// A texture object over all levels of an array.
struct DeviceTexture {
    unsigned long long object = 0;
    texel::Shape shape = texel::Shape::TwoD;
    texel::TexelFormat format{};
    bool normalizedCoordinates = false;
    /// Without a texture object, as for YUV: a copy of the part of one level that is in sight.
    texel::LinearStorage linear{};

    texel::YuvDisplay yuv{{}, true};
};

/// One launch, over `elements` of one plane of the target, from `first` on. They are whole rows.
struct KernelCall {
    DeviceRegion source;
    DeviceRegion second;
    DeviceRegion target;
    int plane = 0;
    texel::Int3 first{};
    texel::Int3 elements{};
    unsigned long long* clamped = nullptr; ///< A counter in device memory.
};

LaunchStatus launchKernel(const texel::Kernel& kernel, const KernelCall& call);

/// Writes the packed texels of whole rows of a slice, from `first` on. They have fewer than 2^32 channels in all.
LaunchStatus launchGather(const texel::Gather& gather, const std::byte* tensor, texel::Int3 first, texel::Int3 size,
                          std::byte* packed);

/// Fixed, so that the order of additions is the same on every GPU.
constexpr int kStatisticsBlocks = 528;

/// Copies elements into C order, and leaves the totals of each of kStatisticsBlocks shares of them. `packed` is aligned
/// to 16 bytes.
LaunchStatus launchPacking(const texel::Strided& layout, const std::byte* source, std::byte* packed,
                           texel::ChannelSums* ofBlocks);

/// A pass that counts fills `counts`, and one that totals `sums`.
struct StatisticsResults {
    unsigned long long counts[4][texel::kHistogramBins];
    texel::ChannelSums sums[4];
    texel::ChannelSums ofBlocks[kStatisticsBlocks][4];
};

/// All launches but the first add to the results.
LaunchStatus launchStatistics(const DeviceRegion& source, const texel::StatisticsPass& pass, bool isFirst,
                              StatisticsResults* results);

LaunchStatus launchFetch(const DeviceTexture& texture, int level, texel::Int3 size, const texel::Float4* coordinates,
                         texel::Float4* values, size_t count);

/// A frame in device memory, with the pixels that one launch may draw and the tone of their layer.
struct DeviceFrame {
    texel::Pixel* pixels = nullptr;
    int width = 0;
    texel::PixelRect clip{};
    texel::Tone tone;
};

/// Where so many texels lie under a pixel that one thread would search them for long, threads take a part each.
/// Launches for all the parts fill `found`, and one more, with `first` at `parts`, gives the pixels their colors.
struct SharedSearch {
    int parts = 1;
    int first = 0; ///< The parts of this launch.
    int count = 1;
    unsigned* found = nullptr; ///< Two words for each pixel of the frame, which start as zeros.
};

struct DevicePanels {
    const texel::Panel* panels = nullptr; ///< In device memory.
    texel::Int3 grid{};                   ///< The greatest width and height among them, once clipped, and their number.
    SharedSearch search;
};

/// The two sources of a difference.
struct DevicePair {
    DeviceTexture textures[2];
    texel::Subtraction subtraction;
};

LaunchStatus launchPanels(const DeviceTexture& texture, const DevicePanels& panels, const DeviceFrame& frame);
LaunchStatus launchLit(const DeviceTexture& texture, const texel::Lighting& lighting, const DevicePanels& panels,
                       const DeviceFrame& frame);
LaunchStatus launchVolume(const DeviceTexture& texture, const texel::Panel& panel, const DeviceFrame& frame);
/// The panels are of one level, and of any projection.
LaunchStatus launchDifference(const DevicePair& pair, const DevicePanels& panels, const DeviceFrame& frame);
/// The same, many times as fast, where the subtraction is direct, both textures have an object, the panels show the
/// worst error, and no search is shared. `searches` says that their pixels have several texels each.
LaunchStatus launchDirectDifference(const DevicePair& pair, bool searches, const DevicePanels& panels,
                                    const DeviceFrame& frame);
LaunchStatus launchOverlay(const DeviceTexture& texture, const texel::Overlay& overlay, const DevicePanels& panels,
                           const DeviceFrame& frame);

/// The user's texture object, or a surface object for each level.
struct SampledObject {
    unsigned long long texture = 0;
    unsigned long long surfaces[32] = {};
    int lastLevel = 0;
    int elementBytes = 0;
    texel::Shape shape = texel::Shape::TwoD;
    texel::FetchMethod method;
};

LaunchStatus launchSample(const SampledObject& object, const texel::FetchPoint* points, texel::Bits* words,
                          size_t count);
LaunchStatus launchSampledPanels(const SampledObject& object, const texel::SampledDrawing& drawing,
                                 const DevicePanels& panels, const DeviceFrame& frame);

// These two return null or the runtime's error text.

/// Fails where this build holds no code that the current GPU can run.
const char* probeKernels();
/// cudaDeviceReset, after which the runtime loads the kernels again.
const char* resetRuntime();

} // namespace tb::cuda
