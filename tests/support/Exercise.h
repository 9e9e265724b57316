#pragma once

#include "io/Registry.h"

namespace tb::test {

/// Decodes all of a file that may be damaged. Aborts if a reader breaks its contract, by delivering a region outside
/// its array or the wrong number of bytes. Arrays past 16 MiB are only opened, to keep each attempt short.
inline Result<void> exerciseDecoder(const InputFile& file, const Decoder& decoder)
{
    TB_TRY(checkContainerDescriptor(decoder.descriptor));
    if (arrayBytes(decoder.descriptor) > 16 * kMiB)
        return {};
    return decoder.decode(file, {[&](const Region& region, Bytes bytes) -> Result<void> {
                              if (!checkRegion(decoder.descriptor, region) ||
                                  bytes.size() != packedBytes(decoder.descriptor.format, region.size))
                                  std::abort();
                              return {};
                          }});
}

} // namespace tb::test
