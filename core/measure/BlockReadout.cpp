#include "measure/BlockReadout.h"

// An endpoint is what the decoder gives for the index that selects it. So no second copy exists of where the formats
// keep their endpoints, or of how those are widened.

#include "base/Text.h"
#include "texel/Packing.h"
#include "texel/bc/Bc1To5.h"
#include "texel/bc/Bc6h.h"
#include "texel/bc/Bc7.h"

#include <bit>
#include <fmt/format.h>

namespace tb {
namespace {

texel::Bits withBitRun(texel::Bits block, int first, int count, bool areSet)
{
    for (int bit = first; bit < first + count; ++bit) {
        const std::uint32_t mask = 1U << (bit % 32);
        block[bit / 32] = areSet ? block[bit / 32] | mask : block[bit / 32] & ~mask;
    }
    return block;
}

/// Adds red, green and blue, and returns the mode.
std::string addColorEndpoints(std::uint32_t colors, bool allowsTransparent, BlockReadout& readout)
{
    for (const std::uint32_t end : {0U, 1U}) {
        const texel::Bits codes = texel::decodeColorBlock(colors, end, 0, allowsTransparent);
        for (int c = 0; c < 3; ++c)
            readout.endpoints[end].push_back(codes[c]);
    }
    return texel::decodeColorBlock(colors, 3, 0, allowsTransparent)[3] == 0 ? "3-color" : "4-color";
}

/// Adds the channel whose block begins at bit `start`, and returns its mode.
std::string addChannelEndpoints(const texel::Bits& block, int start, bool isSigned, BlockReadout& readout)
{
    const texel::Bits withIndexZero = withBitRun(block, start + 16, 3, false);
    for (const int end : {0, 1}) {
        const std::uint32_t code =
            texel::decodeChannelBlock(withBitRun(withIndexZero, start + 16, end, true), start, 0, isSigned);
        readout.endpoints[end].push_back(static_cast<std::int32_t>(code));
    }
    return readout.endpoints[0].back() > readout.endpoints[1].back() ? "8-value" : "6-value";
}

/// For BC6H and BC7, whose last `indexBits` bits are indices. decode(block, texel) gives a texel's numbers.
template <class Decode>
void addSubsetEndpoints(const texel::Bits& block, int subsets, int indexBits, int index, int channels,
                        const Decode& decode, BlockReadout& readout)
{
    const int partition = readout.partition.value_or(0);
    const int subset = texel::subsetOf(subsets, partition, index);
    if (subsets > 1)
        readout.subset = subset;
    // An anchor's index is a bit short, and cannot reach the second endpoint. Every subset has other texels too.
    const std::uint32_t anchors = texel::anchorMask(subsets, partition);
    int other = 15;
    while (other > 0 && ((anchors >> other & 1U) != 0 || texel::subsetOf(subsets, partition, other) != subset))
        --other;
    for (const int end : {0, 1}) {
        const auto numbers = decode(withBitRun(block, 128 - indexBits, indexBits, end == 1), other);
        for (int c = 0; c < channels; ++c)
            readout.endpoints[end].push_back(numbers[c]);
    }
}

void markAsReserved(BlockReadout& readout)
{
    readout.mode = "reserved";
    readout.endpoints.clear();
}

void readBc6hBlock(const texel::Bits& block, int index, BlockReadout& readout)
{
    // Direct3D counts the two modes with a 2-bit field first, then those whose field ends in 10, and then in 11.
    const int field = texel::blockField(block, 0, 5);
    const int number = field % 4 < 2 ? 1 + field % 4 : (field % 4 == 2 ? 3 : 11) + field / 4;
    if (number > 14)
        return markAsReserved(readout);
    readout.mode = std::to_string(number);
    const int subsets = number <= 10 ? 2 : 1;
    if (subsets == 2)
        readout.partition = texel::blockField(block, 77, 5);
    const auto decode = [isSigned = readout.format.encoding() == Encoding::Bc6hSigned](const texel::Bits& bits,
                                                                                       int at) {
        return texel::unpack<double>(Encoding::F16,
                                     texel::packFields(Encoding::F16, texel::decodeBc6h(bits, at, isSigned)));
    };
    addSubsetEndpoints(block, subsets, subsets == 2 ? 46 : 63, index, 3, decode, readout);
}

void readBc7Block(const texel::Bits& block, int index, BlockReadout& readout)
{
    const int number = std::countr_zero(block[0]);
    if (number > 7)
        return markAsReserved(readout);
    readout.mode = std::to_string(number);
    const texel::Bc7Mode mode = texel::bc7Mode(number);
    int bit = number + 1;
    const auto next = [&](int bits) {
        bit += bits;
        return bits > 0 ? std::optional(texel::blockField(block, bit - bits, bits)) : std::nullopt;
    };
    readout.partition = next(mode.partition);
    readout.rotation = next(mode.rotation);
    readout.indexSelection = next(mode.indexSelection);
    const int indexBits = 16 * mode.index - mode.subsets + (mode.secondIndex > 0 ? 16 * mode.secondIndex - 1 : 0);
    addSubsetEndpoints(block, mode.subsets, indexBits, index, mode.alpha > 0 ? 4 : 3, texel::decodeBc7, readout);
}

} // namespace

std::string BlockReadout::heading() const
{
    const std::string_view driverName = format.row().driverName;
    const std::string_view family = driverName.substr(0, driverName.find('_'));
    if (endpoints.empty())
        return fmt::format("{}, reserved mode", family);
    const bool isNumbered = mode.find('-') == std::string::npos;
    std::string text = fmt::format("{} {}{}", family, isNumbered ? "mode " : "", mode);
    if (!secondMode.empty())
        text += fmt::format(format.encoding() == Encoding::Bc3 ? fmt::runtime(", {} alpha")
                                                               : fmt::runtime(" red, {} green"),
                            secondMode);
    for (const auto& [name, value] : {std::pair("partition", partition), std::pair("rotation", rotation),
                                      std::pair("index selection", indexSelection)}) {
        if (value)
            text += fmt::format(", {} {}", name, *value);
    }
    return text + (subset ? fmt::format(". Endpoints of subset {}:", *subset) : ". Endpoints:");
}

std::string BlockReadout::endpointsText() const
{
    std::vector<std::string> ends;
    ends.reserve(endpoints.size());
    for (const std::vector<double>& endpoint : endpoints) {
        std::vector<std::string> numbers(endpoint.size());
        for (size_t c = 0; c < numbers.size(); ++c)
            numbers[c] = fmt::format("{:.5g}", endpoint[c]);
        ends.push_back(join(numbers, " "));
    }
    return join(ends, " to ");
}

BlockReadout readBlock(Format format, const texel::Bits& block, int x, int y)
{
    BlockReadout readout{.format = format, .endpoints = std::vector<std::vector<double>>(2)};
    const int index = y % 4 * 4 + x % 4;
    switch (const Encoding encoding = format.encoding()) {
    case Encoding::Bc1: readout.mode = addColorEndpoints(block[0], true, readout); break;
    case Encoding::Bc2:
    case Encoding::Bc3:
        readout.mode = addColorEndpoints(block[2], false, readout);
        if (encoding == Encoding::Bc3)
            readout.secondMode = addChannelEndpoints(block, 0, false, readout);
        break;
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned: readBc6hBlock(block, index, readout); break;
    case Encoding::Bc7: readBc7Block(block, index, readout); break;
    default:
        const bool isSigned = texel::hasNegativeCodes(format.decoded().encoding());
        readout.mode = addChannelEndpoints(block, 0, isSigned, readout);
        if (format.channels() == 2)
            readout.secondMode = addChannelEndpoints(block, 64, isSigned, readout);
    }
    return readout;
}

} // namespace tb
