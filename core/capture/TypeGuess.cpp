#include "capture/TypeGuess.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

using Words = std::vector<std::uint32_t>;

template <class Test>
double shareOf(const Words& words, const Test& test)
{
    return words.empty() ? 0
                         : static_cast<double>(std::ranges::count_if(words, test)) / static_cast<double>(words.size());
}

/// For the NaNs and infinities that arithmetic gives. Of a double, that is the upper word.
std::optional<ElementType> typeOfSpecial(std::uint32_t word)
{
    switch (word & 0x7fffffffU) {
    case 0x7f800000:
    case 0x7fc00000: return ElementType::F32;
    case 0x7fffffff: return word >> 31 == 0 ? std::optional(ElementType::F32) : std::nullopt;
    case 0x7ff00000:
    case 0x7ff80000: return ElementType::F64;
    case 0x7fff7fff:
    case 0x7e007e00:
    case 0x7c007c00: return ElementType::F16;
    case 0x7fc07fc0:
    case 0x7f807f80: return ElementType::BF16;
    default: return std::nullopt;
    }
}

/// From 0 to 1: how alike two bytes of the words are distributed, signs aside.
double likenessOfBytes(const Words& words, int first, int second)
{
    std::array<std::array<size_t, 2>, 32> counts{};
    for (const std::uint32_t word : words) {
        ++counts[word >> (8 * first + 2) & 31][0];
        ++counts[word >> (8 * second + 2) & 31][1];
    }
    size_t shared = 0;
    for (const auto& bin : counts)
        shared += std::min(bin[0], bin[1]);
    return static_cast<double>(shared) / static_cast<double>(words.size());
}

/// For words whose two halves are alike. The upper byte of a 16-bit float has most of its exponent.
ElementType narrowTypeOf(const Words& words)
{
    const auto topBetween = [&](unsigned least, unsigned most) {
        return shareOf(words, [=](std::uint32_t word) {
            const unsigned top = (word >> 16 != 0 ? word >> 24 : word >> 8) & 0x7f;
            return top >= least && top <= most;
        });
    };
    const bool isEveryOtherAlike = likenessOfBytes(words, 0, 1) < 0.7;
    return !isEveryOtherAlike              ? ElementType::U8
           : topBetween(0x38, 0x47) > 0.93 ? ElementType::BF16
           : topBetween(0x14, 0x6f) > 0.9  ? ElementType::F16
                                           : ElementType::U16;
}

} // namespace

std::optional<ValueType> guessTypeOf(Bytes sample)
{
    Words ordinary;
    std::array<Words, 2> halves; // Of each pair of words that is not all zero.
    std::optional<ElementType> special;
    for (size_t at = 0; at < sample.size(); at += 8) {
        std::array<std::uint32_t, 2> pair{};
        std::memcpy(pair.data(), &sample[at], std::min(sizeof pair, sample.size() - at));
        const bool hasSpecial = typeOfSpecial(pair[0]) || typeOfSpecial(pair[1]);
        for (size_t half = 0; half < 2 && (pair[0] != 0 || pair[1] != 0); ++half) {
            if (typeOfSpecial(pair[half]))
                special = typeOfSpecial(pair[half]);
            else if (pair[half] != 0)
                ordinary.push_back(pair[half]);
            if (!hasSpecial)
                halves[half].push_back(pair[half]);
        }
    }
    if (ordinary.empty())
        return special ? std::optional(ValueType{*special}) : std::nullopt;

    constexpr std::uint32_t kSmall = 1U << 24;
    if (shareOf(ordinary, [](std::uint32_t word) { return word < kSmall || ~word < kSmall / 256; }) > 0.9) {
        const bool isWide = halves[1].size() > 1 && shareOf(halves[1], [](auto word) { return word + 1 <= 1; }) > 0.99;
        return ValueType{isWide ? ElementType::I64 : ElementType::I32};
    }
    if (shareOf(ordinary, [](std::uint32_t word) { return word >> 24 == 0xff; }) > 0.9)
        return ValueType{ElementType::U8, 4};

    // Real numbers mostly lie between 2^-40 and 2^40.
    const auto isFloat = [](std::uint32_t word) { return (word >> 23 & 0xff) - (127 - 40) <= 80; };
    const auto isDouble = [](std::uint32_t word) { return (word >> 20 & 0x7ff) - (1023 - 40) <= 80; };
    const double likeness = likenessOfBytes(ordinary, 1, 3);
    if (halves[1].size() > 1 && shareOf(halves[1], isDouble) > 0.9 && shareOf(halves[0], isFloat) < 0.6)
        return ValueType{ElementType::F64};
    if (ordinary.size() >= 8 && likeness > 0.7)
        return ValueType{narrowTypeOf(ordinary)};
    return ValueType{shareOf(ordinary, isFloat) > 0.7 ? ElementType::F32 : ElementType::U32};
}

} // namespace tb
