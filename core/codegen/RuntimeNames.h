#pragma once

#include "base/Error.h"
#include "sampler/Sampler.h"

namespace tb {

// What the runtime API calls things. CuPy has the same names.

struct ChannelDescription {
    std::string bits; ///< "16, 16, 0, 0".
    std::string kind; ///< Without cudaChannelFormatKind.
};

/// The format is not YUV.
ChannelDescription channelDescriptionOf(Format format);
std::string runtimeName(AddressMode mode);
std::string runtimeName(Filter filter);
/// Fails for the settings that the driver takes and cudaCreateTextureObject refuses.
Result<std::string> runtimeReadMode(const Descriptor& descriptor, const Sampler& sampler);
/// Without cudaResViewFormat.
std::string runtimeViewFormatName(Format format);

std::string runtimeFlagsText(const Descriptor& d);
/// For the channels of a plain format that is not normalized.
std::string numpyType(Encoding encoding);
std::string numpyShape(const Descriptor& d);

} // namespace tb
