#pragma once

// ETC1S, the smaller form of Basis Universal, as KTX2 holds it under the scheme BasisLZ.

#include "io/codecs/KtxCommon.h"
#include "io/mobile/BasisChannels.h"

#include <vector>

namespace tb::mobile {

constexpr std::string_view kEtc1sName = "Basis Universal (ETC1S)";

/// Checks the file's global data, and gives the function that decodes the array. `levels` must lie within the file.
Result<decltype(Decoder::decode)> openBasisLz(const InputFile& file, const ktx::Header2& header,
                                              const std::vector<ktx::LevelEntry>& levels, const Descriptor& descriptor,
                                              BasisChannels channels);

} // namespace tb::mobile
