#pragma once

// A launch that outlasts a display's watchdog, 2 s on Windows and WSL2, ends the context and every array in it. So work
// is cut by estimates of its worst case. Timing the launches so far would not do: a flat sky says nothing of the
// foliage below it. The costs are an H100's, and the benchmark LongestLaunch checks them.

#include "device/Scene.h"
#include "model/Layout.h"
#include "model/Limits.h"

namespace tb::texel {
struct Kernel;
}

namespace tb::cuda {

struct Cost {
    double perElement = 0;  ///< The seconds that one texel or pixel adds to a launch that fills the GPU.
    double ofOneThread = 0; ///< The seconds of the longest thread, which no cutting shortens.
};

/// What one launch may take.
constexpr double kLaunchSeconds = 0.04;

/// The work for one launch on this GPU, in an H100's seconds.
double workPerLaunch(const Limits& limits);

/// For each texel of the target.
Cost costOf(const texel::Kernel& kernel, Extent source, Extent target);
/// For each texel.
constexpr Cost kCostOfStatistics{0.02e-9};
/// For each pixel.
Cost costOf(const Layer& layer, const texel::Panel& panel);

} // namespace tb::cuda
