#include "measure/PairRules.h"

namespace tb {

PairRules::PairRules(std::array<Format, 2> formats, std::array<Tags, 2> tags, ComparisonBasis basis)
    : m_formats(formats), m_tags(std::move(tags)), m_common(commonMeaning(formats, m_tags, basis))
{
}

int PairRules::countedChannels() const
{
    const auto padding = [&](size_t side) { return texel::fullScaleCode(plainFormat(side).encoding(), 3); };
    const bool arePadded = m_tags[0].source.channels == 3 && m_tags[1].source.channels == 3;
    return arePadded && byCodes() && padding(0) != padding(1) ? 3 : channels();
}

bool PairRules::byCodes() const
{
    const auto hasNumbers = [&](size_t side) {
        return texel::isInteger(plainFormat(side).encoding()) || m_tags[side].content == Content::Labels;
    };
    return !m_common && (hasNumbers(0) || hasNumbers(1));
}

bool PairRules::takesFloats(size_t side) const
{
    // Beside floats, the colors of YUV are not rounded.
    return m_common || (m_formats[side].isYuv() && texel::isFloat(plainFormat(1 - side).encoding()));
}

Format PairRules::comparedFormat(size_t side) const
{
    return {takesFloats(side) ? Encoding::F32 : plainFormat(side).encoding(), channels()};
}

} // namespace tb
