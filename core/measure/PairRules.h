#pragma once

#include "measure/ComparisonBasis.h"

namespace tb {

/// How the texels of two arrays become values that can be subtracted. The figures of a comparison and its error views
/// both follow these rules, so that they agree. `side` is 0 or 1.
class PairRules {
public:
    PairRules(std::array<Format, 2> formats, std::array<Tags, 2> tags, ComparisonBasis basis);

    /// Empty where the values go together as they are.
    const std::optional<std::array<Tags, 2>>& common() const { return m_common; }
    Format plainFormat(size_t side) const { return m_formats[side].decoded(); }
    int channels() const { return std::max(plainFormat(0).channels(), plainFormat(1).channels()); }
    /// The leading channels that are compared: all but a fourth that the two formats pad with different codes.
    int countedChannels() const;
    /// True where a normalized format's codes count, and not the fractions that they stand for.
    bool byCodes() const;

    /// What a side is converted to before the subtraction.
    bool takesFloats(size_t side) const;
    Format comparedFormat(size_t side) const;
    const Tags& comparedTags(size_t side) const { return m_common ? (*m_common)[side] : m_tags[side]; }
    /// Those that bring a side into the first one's orientation.
    texel::Orientation flips(size_t side) const { return m_tags[side].upright().then(m_tags[0].upright()); }

private:
    std::array<Format, 2> m_formats;
    std::array<Tags, 2> m_tags;
    std::optional<std::array<Tags, 2>> m_common;
};

} // namespace tb
