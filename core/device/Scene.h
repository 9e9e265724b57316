#pragma once

#include "base/HostBuffer.h"
#include "texel/Decode.h"
#include "texel/view/Panel.h"

#include "sampler/Sampler.h"
#include "texel/view/Sampled.h"
#include <memory>
#include <vector>

namespace tb {

/// Everything that one frame of an array shows. Panels lie within the frame and do not overlap; one that looks through
/// a volume is alone.
struct Scene {
    int width = 0;
    int height = 0;
    texel::Pixel background = 0xff000000;
    texel::Tone tone;
    std::vector<texel::Panel> panels;
    texel::YuvDisplay yuv;

    struct Sampled {
        Sampler sampler;
        texel::SampledDrawing drawing;
    };
    /// Where set, the panels describe the viewed resource, and none looks through a volume.
    std::optional<Sampled> sampled;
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
