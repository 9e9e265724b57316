#pragma once

#include "io/Decoder.h"

#include <ImfForward.h>

namespace tb {

/// Channels of one part of an EXR file that belong together, as the channels of an array.
struct ExrLayer {
    std::string name; ///< Empty for the channels without a prefix in an unnamed part.
    int part = 0;
    std::string prefix; ///< Of the channels' names, with its dot.
    /// 1, 2 or 4 names. One that the file lacks stands for a channel that is filled in, and is in its style.
    std::vector<std::string> channels;
    Format format;
    bool isColor = false;
    bool grayAlpha = false;
    bool lumaChroma = false; ///< Stored as Y, RY and BY, which only OpenEXR's RGBA interface decodes.
};

/// Channels of a layer's part by their names, with or without the layer's prefix, or by their numbers in the layer.
Result<ExrLayer> pickExrChannels(const Imf::Header& header, const ExrLayer& within,
                                 const std::vector<std::string>& picks);

/// Every layer of every flat part, the main color layer first. Channels that fit no layer, such as Z, are each one.
std::vector<ExrLayer> findExrLayers(const Imf::MultiPartInputFile& file);

} // namespace tb
