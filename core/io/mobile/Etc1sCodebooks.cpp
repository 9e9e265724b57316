#include "io/mobile/Etc1sCodebooks.h"

#include "io/mobile/Etc.h"

#include <algorithm>

namespace tb::mobile {
namespace {

Etc1sPalette etc1sPalette(const std::array<unsigned, 3>& color, unsigned intensity)
{
    const auto [small, large] = kEtcIntensities[intensity];
    const std::array steps{-large, -small, small, large};
    Etc1sPalette palette{};
    for (size_t index = 0; index < palette.size(); ++index) {
        for (size_t c = 0; c < 3; ++c)
            palette[index][c] = static_cast<std::uint8_t>(std::clamp(widenedTo8(color[c], 5) + steps[index], 0, 255));
        palette[index][3] = 255;
    }
    return palette;
}

/// Each entry is a difference from the one before. A channel's last value chooses among three codes.
Result<std::vector<Etc1sPalette>> readEtc1sEndpoints(size_t count, BitReader bits)
{
    std::array<HuffmanTable, 3> colorCodes;
    for (HuffmanTable& code : colorCodes)
        code = HuffmanTable::read(bits);
    const HuffmanTable intensityCode = HuffmanTable::read(bits);
    const bool isGray = bits.read(1) != 0;

    std::vector<Etc1sPalette> endpoints;
    std::array<unsigned, 3> color{16, 16, 16};
    unsigned intensity = 0;
    while (endpoints.size() < count && !bits.isDamaged()) {
        intensity = (intensity + intensityCode.decode(bits)) % 8;
        for (size_t c = 0; c < 3; ++c) {
            const HuffmanTable& code = colorCodes[color[c] < 10 ? 0 : color[c] < 22 ? 1 : 2];
            color[c] = isGray && c > 0 ? color[0] : (color[c] + code.decode(bits)) % 32;
        }
        endpoints.push_back(etc1sPalette(color, intensity));
    }
    if (count == 0 || bits.isDamaged())
        return damagedEtc1s("codebook of endpoints");
    return endpoints;
}

/// Each entry is four bytes, stored plainly or as the bits that differ from the entry before.
Result<std::vector<std::uint32_t>> readEtc1sSelectors(size_t count, BitReader bits)
{
    if (bits.read(2) != 0)
        bits.markDamaged();
    const bool isPlain = bits.read(1) != 0;
    const HuffmanTable changeCode = isPlain ? HuffmanTable() : HuffmanTable::read(bits);

    std::vector<std::uint32_t> selectors;
    while (selectors.size() < count && !bits.isDamaged()) {
        const bool isChange = !isPlain && !selectors.empty();
        std::uint32_t entry = isChange ? selectors.back() : 0;
        for (unsigned row = 0; row < 4; ++row) {
            const unsigned byte = isChange ? changeCode.decode(bits) : bits.read(8);
            if (byte > 255)
                bits.markDamaged();
            entry ^= byte << (8 * row);
        }
        selectors.push_back(entry);
    }
    if (count == 0 || bits.isDamaged())
        return damagedEtc1s("codebook of selectors");
    return selectors;
}

} // namespace

Result<Etc1sCodebooks> readEtc1sCodebooks(std::uint16_t endpointCount, Bytes endpoints, std::uint16_t selectorCount,
                                          Bytes selectors, Bytes tables)
{
    Etc1sCodebooks books;
    books.endpoints = TB_TRY(readEtc1sEndpoints(endpointCount, BitReader(endpoints)));
    books.selectors = TB_TRY(readEtc1sSelectors(selectorCount, BitReader(selectors)));
    BitReader bits(tables);
    for (HuffmanTable* code : {&books.predictionCode, &books.endpointCode, &books.selectorCode, &books.runCode})
        *code = HuffmanTable::read(bits);
    books.historySize = bits.read(13);
    if (bits.isDamaged())
        return damagedEtc1s("set of Huffman tables");
    return books;
}

Failure damagedEtc1s(std::string_view part)
{
    return fail(ErrorKind::DamagedFile, "Its ETC1S {} is damaged or truncated. Copy or export it again.", part);
}

} // namespace tb::mobile
