#include "view/FigureBars.h"

#include "base/Ticks.h"
#include "view/Tones.h"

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

bool standsForNumbers(const FigurePane& pane, const Composition& composition)
{
    const Layer& layer = composition.layer();
    const texel::Tone& tone = layer.tone;
    const auto hasOwnRange = [](const texel::Panel& panel) { return panel.range.scale != 0; };
    if (layer.lighting || tone.mapping == texel::Mapping::Labels || tone.mapping == texel::Mapping::Flow ||
        tone.colorChannels == 0 || std::ranges::any_of(layer.panels, hasOwnRange))
        return false;
    const PaneContents& contents = pane.contents;
    const Format format = contents.descriptor.format;
    const bool isGrayPicture = !pane.error && isShownAsLight(format, contents.tags) && !contents.view.range &&
                               contents.view.scale == Scale::Linear &&
                               contents.tags.colorChannels(format.decoded()) == 1;
    return tone.hasRamp || (tone.isGray() && !isGrayPicture && !composition.plot);
}

/// Whether the view draws the axes of the array to one scale.
bool keepsProportions(const PaneContents& contents)
{
    const std::array<double, 3>& step = contents.tags.spacing->step;
    const ViewSubject subject = viewModeRow(contents.view.mode).subject;
    const bool showsDepth = subject == ViewSubject::ThreeSlices || subject == ViewSubject::Volume;
    for (size_t axis = 1; axis < std::min<size_t>(axisCount(contents.descriptor.shape()), showsDepth ? 3 : 2); ++axis) {
        if (std::abs(contents.view.stretch[axis] * step[0] / step[axis] - 1) > 1e-3)
            return false;
    }
    return true;
}

} // namespace

std::string errorCaption(ErrorView error)
{
    return error == ErrorView::Ssim ? "SSIM" : fmt::format("{} error", kErrorViewNames[static_cast<size_t>(error)]);
}

ColorScale::ColorScale(const texel::Tone& tone, bool isSrgb, std::string caption)
    : m_tone(tone), m_isSrgb(isSrgb), m_caption(std::move(caption))
{
    m_tone.marks = 0;
    m_tone.alphaChannel = -1;
    std::array<double, 2> ends{tone.lowestUnclipped, tone.highestUnclipped};
    if (isLogarithmic())
        ends = {std::exp2(static_cast<double>(tone.black)), std::exp2(tone.black + 1.0 / tone.scale)};
    for (double& end : ends)
        end = isSrgb ? texel::linearToSrgb(static_cast<float>(end)) : end + tone.origin;
    m_low = std::min(ends[0], ends[1]);
    m_high = std::max(ends[0], ends[1]);
}

double ColorScale::shareOf(double value) const
{
    return isLogarithmic() ? std::log(value / m_low) / std::log(m_high / m_low) : (value - m_low) / (m_high - m_low);
}

texel::Pixel ColorScale::colorAt(double share) const
{
    const double stored = isLogarithmic() ? m_low * std::pow(m_high / m_low, share) : std::lerp(m_low, m_high, share);
    const auto value = static_cast<float>(stored - m_tone.origin);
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

std::vector<ColorScale> colorScalesOf(const FigurePane& pane, const Composition& composition)
{
    const PaneContents& contents = pane.contents;
    std::vector<ColorScale> scales;
    if (const Layer& layer = composition.layer(); standsForNumbers(pane, composition)) {
        const bool isSrgb = contents.descriptor.format.row().srgb && !layer.difference && !layer.sampled &&
                            (layer.tone.colorChannels & 7U) != 0;
        scales.emplace_back(layer.tone, isSrgb, pane.error ? errorCaption(*pane.error) : "");
    }
    if (const Layer& top = composition.scene.layers.back(); top.overlay && top.tone.hasRamp)
        scales.emplace_back(top.tone, contents.overlay->descriptor.format.row().srgb, "overlay");
    return scales;
}

std::optional<double> lengthPerPixel(const PaneContents& contents, const Composition& composition)
{
    const Descriptor& descriptor = contents.descriptor;
    if (!contents.tags.spacing || isCube(descriptor.shape()) || composition.plot || !composition.showsStoredTexels)
        return std::nullopt;
    const std::array<double, 3>& step = contents.tags.spacing->step;
    if (!isVolumeRendering(contents.view.mode))
        return step[0] / composition.view.zoom;
    if (!keepsProportions(contents) || composition.layer().panels.empty())
        return std::nullopt;
    // The rays are parallel, and start a pixel apart.
    const texel::Panel& panel = composition.layer().panels.front();
    const texel::Float3 apart = panel.rays.right;
    return std::hypot(apart.x * step[0] * static_cast<double>(descriptor.width) / panel.size.x,
                      apart.y * step[1] * static_cast<double>(descriptor.height) / panel.size.y,
                      apart.z * step[2] * static_cast<double>(descriptor.depth) / panel.size.z);
}

double roundLength(double most)
{
    const double decade = std::pow(10.0, std::floor(std::log10(most)));
    return decade * (most >= 5 * decade ? 5 : (most >= 2 * decade ? 2 : 1));
}

std::string scaleBarText(const PaneContents& contents, double length)
{
    const std::string& unit = contents.tags.spacing->unit;
    return fmt::format("{} {}{}", tickText(length, length), !unit.empty() ? unit : (length == 1 ? "unit" : "units"),
                       keepsProportions(contents) ? "" : " along x");
}

} // namespace tb
