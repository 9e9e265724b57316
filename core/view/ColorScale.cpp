#include "view/ColorScale.h"

#include "base/Ticks.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// A tone's ends are floats, so a round number at an end may lie this share beyond it.
constexpr double kTickSlack = 1e-4;

std::string withMinusSign(std::string text)
{
    return text.starts_with('-') ? text.replace(0, 1, "−") : text;
}

std::string powerOfTenText(int exponent)
{
    constexpr std::array kRaised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10";
    for (const char digit : std::to_string(exponent))
        text += digit == '-' ? "⁻" : kRaised[digit - '0'];
    return text;
}

} // namespace

ColorScale::ColorScale(const Layer& layer, Format format, std::string caption)
    : m_tone(layer.tone), m_caption(std::move(caption))
{
    const texel::Tone& tone = layer.tone;
    m_isSrgb = format.row().srgb && !layer.difference && !layer.sampled && (tone.colorChannels & 7U) != 0;
    m_tone.marks = 0;
    m_tone.alphaChannel = -1;
    std::array<double, 2> ends{tone.lowestUnclipped, tone.highestUnclipped};
    if (isLogarithmic())
        ends = {std::exp2(static_cast<double>(tone.black)), std::exp2(tone.black + 1.0 / tone.scale)};
    for (double& end : ends)
        end = m_isSrgb ? texel::linearToSrgb(static_cast<float>(end)) : end + tone.origin;
    m_low = std::min(ends[0], ends[1]);
    m_high = std::max(ends[0], ends[1]);
}

double ColorScale::shareOf(double value) const
{
    return isLogarithmic() ? std::log(value / m_low) / std::log(m_high / m_low) : (value - m_low) / (m_high - m_low);
}

double ColorScale::valueAt(double share) const
{
    return isLogarithmic() ? m_low * std::pow(m_high / m_low, share) : std::lerp(m_low, m_high, share);
}

texel::Pixel ColorScale::colorAt(double share) const
{
    const auto value = static_cast<float>(valueAt(share) - m_tone.origin);
    const float fetched = m_isSrgb ? texel::srgbToLinear(value) : value;
    return m_tone({fetched, fetched, fetched, fetched}, 0, 0);
}

std::vector<ColorScale::Tick> ColorScale::evenTicks(int most) const
{
    const double slack = (m_high - m_low) * kTickSlack;
    const double low = isLogarithmic() ? m_low * (1 - kTickSlack) : m_low - slack;
    std::vector<Tick> found;
    // One number alone gives no scale.
    for (int count = most; found.size() < 2 && count < most + 4; ++count) {
        found.clear();
        for (const double value : roundTicks(low, m_high + slack, count))
            found.push_back(
                {value, shareOf(value), withMinusSign(tickText(value, tickStep(low, m_high + slack, count)))});
    }
    return found;
}

std::vector<ColorScale::Tick> ColorScale::decadeTicks(int most) const
{
    const double decades = std::log10(m_high / m_low);
    const int stride = static_cast<int>(std::ceil(decades / most));
    const bool namesFives = decades < 2.0;
    std::vector<Tick> found;
    for (int exponent = static_cast<int>(std::floor(std::log10(m_low))); exponent <= std::log10(m_high) + 1;
         ++exponent) {
        for (int digit = 1; digit < (stride == 1 ? 10 : 2); ++digit) {
            const double value = digit * std::pow(10.0, exponent);
            Tick tick{value, shareOf(value), {}};
            if (namesFives && (digit == 1 || digit == 2 || digit == 5))
                tick.text = tickText(value, value);
            else if (digit == 1 && exponent % stride == 0)
                tick.text = powerOfTenText(exponent);
            if (tick.share >= -kTickSlack && tick.share <= 1 + kTickSlack)
                found.push_back(tick);
        }
    }
    return found;
}

std::vector<ColorScale::Tick> ColorScale::ticks(int most) const
{
    if (!std::isfinite(m_high - m_low) || m_low >= m_high || (isLogarithmic() && m_low <= 0))
        return {};
    return isLogarithmic() && m_high / m_low > 8 ? decadeTicks(most) : evenTicks(most);
}

bool ColorScale::looksLike(const ColorScale& other) const
{
    constexpr int kSamples = 16;
    for (int i = 0; i <= kSamples; ++i) {
        if (colorAt(1.0 * i / kSamples) != other.colorAt(1.0 * i / kSamples))
            return false;
    }
    return m_low == other.m_low && m_high == other.m_high && isLogarithmic() == other.isLogarithmic() &&
           m_caption == other.m_caption;
}

} // namespace tb
