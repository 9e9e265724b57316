#pragma once

#include "base/HostBuffer.h"
#include "sampler/Sampler.h"
#include "texel/view/Lit.h"
#include "texel/view/Overlay.h"
#include "texel/view/Sampled.h"
#include "texel/view/Subtraction.h"

#include <limits>
#include <memory>
#include <vector>

namespace tb {

class Device;
struct Texture;

/// A source with its tone. Sources are numbered by their place among the arrays that Device::draw() is given.
struct Layer {
    struct Sampled {
        Sampler sampler;
        texel::SampledDrawing drawing;
    };
    struct Difference {
        size_t subtrahend = 1; ///< A source that has the levels of the panels, in the same extents.
        texel::Subtraction subtraction;
    };

    size_t source = 0;
    texel::Tone tone;
    /// They lie within the frame and do not overlap. One that looks through a volume is alone.
    std::vector<texel::Panel> panels;
    texel::YuvDisplay yuv;

    // At most one of these four is set.
    /// Draws through a sampler. The panels describe the viewed resource, and none looks through a volume.
    std::optional<Sampled> sampled;
    /// Draws the error against another source, as one channel of floats.
    std::optional<Difference> difference;
    /// Draws what the source does to a lit surface. The panels are flat, or look around.
    std::optional<texel::Lighting> lighting;
    /// Blends the source into the layers before it. No panel looks through a volume.
    std::optional<texel::Overlay> overlay;

    /// The layer covers only the frame's columns from `left` up to, but without, `right`.
    int left = 0;
    int right = std::numeric_limits<int>::max();
};

/// Everything that one frame shows. Each layer is drawn over the background and the layers before it.
struct Scene {
    int width = 0;
    int height = 0;
    texel::Pixel background = 0xff000000;

    std::vector<Layer> layers; ///< At least one.
};

/// Rows of texel::Pixel without padding. The device draws into the memory again once every copy of the frame is gone.
struct Frame {
    int width = 0;
    int height = 0;
    std::shared_ptr<const HostBuffer> memory;
    double seconds = 0; ///< For drawing it and bringing it to the host.

    const texel::Pixel* pixels() const { return reinterpret_cast<const texel::Pixel*>(memory->data()); }
};

} // namespace tb
