#pragma once

#include "io/mobile/BitReader.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tb::mobile {

/// A canonical Huffman code, as BasisLZ stores it. Every failure marks the reader as damaged.
class HuffmanTable {
public:
    /// The table may be empty, which is legal as long as nothing is decoded with it.
    static HuffmanTable read(BitReader& bits);

    /// 0 where the bits are no code.
    unsigned decode(BitReader& bits) const;

private:
    static constexpr unsigned kLongestCode = 16;
    static constexpr unsigned kShortCodeBits = 10;

    struct ShortCode {
        std::uint16_t symbol = 0;
        std::uint8_t length = 0; ///< 0 where the bits begin a longer code.
    };

    /// Takes each symbol's length, which is 0 for an unused one. False if no code has those lengths.
    bool assign(std::span<const std::uint8_t> lengths);

    std::array<ShortCode, 1U << kShortCodeBits> m_shortCodes{}; ///< By the next bits of the stream.
    std::array<unsigned, kLongestCode + 1> m_countOfLength{};
    std::vector<std::uint16_t> m_symbols; ///< In the order of their codes.
};

} // namespace tb::mobile
