#pragma once

// What all the images of an ETC1S file share, from the BasisLZ appendix of the KTX specification.

#include "io/mobile/HuffmanTable.h"

#include <array>
#include <cstdint>
#include <vector>

namespace tb::mobile {

/// The four opaque colors of a block, from dark to light.
using Etc1sPalette = std::array<std::array<std::uint8_t, 4>, 4>;

struct Etc1sCodebooks {
    std::vector<Etc1sPalette> endpoints;
    /// Two bits for each texel, row by row from the low bits. They choose from a palette.
    std::vector<std::uint32_t> selectors;
    HuffmanTable predictionCode, endpointCode, selectorCode, runCode;
    size_t historySize = 0;
};

/// Takes the three sections of the file's global data. Neither codebook of the result is empty.
Result<Etc1sCodebooks> readEtc1sCodebooks(std::uint16_t endpointCount, Bytes endpoints, std::uint16_t selectorCount,
                                          Bytes selectors, Bytes tables);

/// `part` completes "Its ETC1S ...".
Failure damagedEtc1s(std::string_view part);

} // namespace tb::mobile
