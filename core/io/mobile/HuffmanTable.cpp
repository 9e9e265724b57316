#include "io/mobile/HuffmanTable.h"

namespace tb::mobile {
namespace {

/// The symbols that describe a table's lengths, in the order in which their own lengths are stored.
constexpr std::array<std::uint8_t, 21> kLengthSymbolOrder{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                          11, 4,  12, 3,  13, 2, 14, 1, 15, 16};

/// What the symbols after the plain lengths stand for.
struct LengthRun {
    bool repeatsLast; ///< Or else gives zeros.
    unsigned shortest, countBits;
};
constexpr std::array<LengthRun, 4> kLengthRuns{{{false, 3, 3}, {false, 11, 7}, {true, 3, 2}, {true, 7, 7}}};

unsigned reversedBits(unsigned code, unsigned length)
{
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < length; ++bit)
        reversed = reversed << 1 | (code >> bit & 1);
    return reversed;
}

} // namespace

HuffmanTable HuffmanTable::read(BitReader& bits)
{
    HuffmanTable table;
    const size_t symbols = bits.read(14);
    if (symbols == 0)
        return table;

    // The lengths are Huffman coded themselves.
    std::array<std::uint8_t, kLengthSymbolOrder.size()> ownLengths{};
    const size_t stored = bits.read(5);
    for (size_t index = 0; index < stored && index < ownLengths.size(); ++index)
        ownLengths[kLengthSymbolOrder[index]] = static_cast<std::uint8_t>(bits.read(3));
    HuffmanTable lengthCode;
    if (stored > ownLengths.size() || !lengthCode.assign(ownLengths))
        bits.markDamaged();

    std::vector<std::uint8_t> lengths;
    while (lengths.size() < symbols && !bits.isDamaged()) {
        const unsigned symbol = lengthCode.decode(bits);
        if (symbol <= kLongestCode) {
            lengths.push_back(static_cast<std::uint8_t>(symbol));
            continue;
        }
        const LengthRun& run = kLengthRuns[symbol - kLongestCode - 1];
        const std::uint8_t length = run.repeatsLast && !lengths.empty() ? lengths.back() : 0;
        if (run.repeatsLast && length == 0)
            bits.markDamaged();
        lengths.resize(lengths.size() + run.shortest + bits.read(run.countBits), length);
    }
    if (lengths.size() != symbols || !table.assign(lengths))
        bits.markDamaged();
    return table;
}

bool HuffmanTable::assign(std::span<const std::uint8_t> lengths)
{
    unsigned code = 0;
    for (unsigned length = 1; length <= kLongestCode; ++length) {
        code *= 2;
        for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
            if (lengths[symbol] != length)
                continue;
            if (code >> length != 0)
                return false;
            m_symbols.push_back(static_cast<std::uint16_t>(symbol));
            ++m_countOfLength[length];
            // A code's top bit comes first in the stream, and any bits may follow it.
            for (size_t next = reversedBits(code, length); length <= kShortCodeBits && next < m_shortCodes.size();
                 next += size_t{1} << length)
                m_shortCodes[next] = {m_symbols.back(), static_cast<std::uint8_t>(length)};
            ++code;
        }
    }
    // Only a lone symbol may leave codes unused.
    return code == 1U << kLongestCode || m_symbols.size() <= 1;
}

unsigned HuffmanTable::decode(BitReader& bits) const
{
    if (const ShortCode found = m_shortCodes[bits.peek(kShortCodeBits)]; found.length != 0) {
        bits.skip(found.length);
        return found.symbol;
    }
    // `rank` is the place of the bits so far among the codes of their length, and the beginnings of longer ones.
    unsigned rank = 0;
    size_t shorter = 0;
    for (unsigned length = 1; length <= kLongestCode; ++length) {
        rank = 2 * rank + bits.read(1);
        if (rank < m_countOfLength[length])
            return m_symbols[shorter + rank];
        rank -= m_countOfLength[length];
        shorter += m_countOfLength[length];
    }
    bits.markDamaged();
    return 0;
}

} // namespace tb::mobile
