#include "ui/command/RenderArguments.h"

#include "base/Text.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "ui/command/OptionWords.h"
#include "view/Marks.h"
#include "view/Tones.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tb::ui {
namespace {

constexpr SettingLimits kAnyFinite{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};
/// The command line clamps levels of detail to these.
constexpr SettingLimits kLodLimits{-1e6, 1e6};

/// The words so far, and the first setting that has none.
class RenderWords : public OptionWords {
public:
    /// With the fewest digits that read back as the same numbers.
    template <class Number>
    void addNumbers(const char* option, std::string_view setting, SettingLimits limits,
                    std::initializer_list<Number> numbers)
    {
        std::vector<std::string> texts;
        for (const Number number : numbers) {
            if (!limits.allow(number))
                refuse(fmt::format("{} of {}", setting, number));
            // Options are read as doubles, and rounding twice can miss a float.
            const std::string text = fmt::format("{}", number);
            const bool readsBack = static_cast<Number>(parseReal(text).value_or(0)) == number;
            texts.push_back(readsBack ? text : fmt::format("{}", static_cast<double>(number)));
        }
        add(option, join(texts, ","));
    }

    /// `setting` completes "The command line has no form for".
    void refuse(const std::string& setting) { m_refused = m_refused.empty() ? setting : m_refused; }

    Result<std::vector<std::string>> finished() const
    {
        if (!m_refused.empty())
            return fail(ErrorKind::BadArgument, "The command line has no form for {}.", m_refused);
        return words;
    }

private:
    std::string m_refused;
};

void addFrameWords(const ViewSettings& view, const Viewport& viewport, RenderWords& words)
{
    if (!kFrameSideLimits.allow(viewport.width) || !kFrameSideLimits.allow(viewport.height))
        words.refuse(fmt::format("a frame of {}x{}", viewport.width, viewport.height));
    words.add("--frame", fmt::format("{}x{}", viewport.width, viewport.height));
    if (viewport.margin != 0 && view.fit && !hasCamera(view.mode))
        words.addNumbers("--margin", "a margin", {0, kFrameSideLimits.most}, {viewport.margin});
    if (viewport.pixelRatio != 1)
        words.addNumbers("--pixel-ratio", "a pixel ratio", kPixelRatioLimits, {viewport.pixelRatio});
    if (viewport.background != Viewport().background)
        words.add("--background", fmt::format("{:06x}", viewport.background & 0xffffff));
}

void addPlaceWords(const Descriptor& descriptor, const ViewSettings& view, RenderWords& words)
{
    const ViewModeRow& mode = viewModeRow(view.mode);
    if (view.level != 0)
        words.add("--level", std::to_string(view.level));
    if (descriptor.shape() == Shape::ThreeD && mode.subject != ViewSubject::Volume)
        words.add("--cut", fmt::format("{},{},{}", view.column, view.row, view.layer));
    else if (descriptor.shape() != Shape::ThreeD && view.layer != 0)
        words.add("--layer", std::to_string(view.layer));
    if (isCube(descriptor.shape()) && view.face != 0 && mode.subject != ViewSubject::OneCube)
        words.add("--face", faceName(view.face));

    if (hasCamera(view.mode)) {
        words.addNumbers("--look", "a camera angle", kAnyFinite, {view.yawDegrees, view.pitchDegrees});
        if (view.fieldOfViewDegrees != ViewSettings().fieldOfViewDegrees)
            words.addNumbers("--fov", "a field of view", kFieldOfViewLimits, {view.fieldOfViewDegrees});
    } else if (!view.fit) {
        words.addNumbers("--zoom", "a zoom", kZoomLimits, {view.zoom * std::exp2(view.level)});
        words.addNumbers("--center", "a center", kCenterLimits, {view.centerX, view.centerY});
    }
    if (mode.hasDensity && view.density != ViewSettings().density)
        words.addNumbers("--density", "a density", kDensityLimits, {view.density});
    if (mode.hasLamp && view.lamp != ViewSettings().lamp)
        words.addNumbers("--lamp", "a lamp", kLampLimits, {view.lamp[0], view.lamp[1]});
    words.addSwitch("--square-texels", view.hasSquareTexels);
    words.addSwitch("--no-smooth", !view.smooth);
}

void addToneWords(Format format, const Tags& tags, const ViewSettings& view, RenderWords& words)
{
    // The range, and whether a fourth channel is shown, are always stated: `render` would choose them from the values.
    if (view.rangesEachImage) {
        words.add("--range-of", "image");
        if (view.percentiles)
            words.add("--range", fmt::format("percentile:{},{}", view.percentiles->black, view.percentiles->white));
    } else if (view.range)
        words.addNumbers("--range", "a black or white point", kAnyFinite, {view.range->black, view.range->white});
    else
        words.add("--range", "type");
    if (view.range && view.range->black == view.range->white)
        words.refuse("equal black and white points");
    const std::string letters = toLower(channelLetters(format, tags));
    std::string shown;
    for (size_t c = 0; c < letters.size(); ++c)
        shown += (view.channels >> c & 1U) != 0 ? letters.substr(c, 1) : "";
    if (letters.size() == 4 || shown != letters)
        words.add("--show", shown.empty() ? "none" : shown);

    if (view.scale != Scale::Linear)
        words.add("--scale", kScaleNames.at(static_cast<size_t>(view.scale)));
    if (view.exposure != 0)
        words.addNumbers("--exposure", "an exposure", kExposureLimits, {view.exposure});
    if (view.toneMap != ToneMap::Clip && takesToneMap(format, tags, view))
        words.add("--tonemap", kToneMapNames.at(static_cast<size_t>(view.toneMap)));
    if (view.srgb)
        words.add("--srgb", *view.srgb ? "on" : "off");
    if (view.yuvPlane && format.isYuv())
        words.add("--plane", std::string_view("yuv").substr(*view.yuvPlane, 1));
    if (view.colorMap != ColorMap::None)
        words.add("--colormap", kColorMapNames.at(static_cast<size_t>(view.colorMap)));
    std::vector<std::string> marks;
    for (const MarkName& mark : kMarkNames) {
        if ((view.marks & mark.bit) != 0)
            marks.emplace_back(mark.name);
    }
    if (!marks.empty())
        words.add("--mark", join(marks, ","));
    words.addSwitch("--largest", view.showsLargest);
    words.addSwitch("--no-checkerboard", !view.checkerboard);
}

void addMipWords(const Descriptor& descriptor, const Sampler& sampler, RenderWords& words)
{
    const Sampler usual = defaultSampler(descriptor);
    if (sampler.mipFilter != (descriptor.levelCount() > 1 ? sampler.filter : Filter::Point))
        words.add("--mip-filter", kFilterNames.at(static_cast<size_t>(sampler.mipFilter)));
    for (const auto& [option, field] :
         {std::pair("--mip-bias", &Sampler::mipBias), std::pair("--min-lod", &Sampler::minLod),
          std::pair("--max-lod", &Sampler::maxLod)}) {
        if (sampler.*field != usual.*field)
            words.addNumbers(option, "a level of detail", kLodLimits, {sampler.*field});
    }
    if (sampler.maxAnisotropy != usual.maxAnisotropy)
        words.add("--anisotropy", std::to_string(sampler.maxAnisotropy));
    words.addSwitch("--no-trilinear-optimization", !sampler.trilinearOptimization);
}

void addSamplerWords(const Descriptor& descriptor, const Sampler& sampler, RenderWords& words)
{
    if (sampler.filter != Filter::Point)
        words.add("--filter", kFilterNames.at(static_cast<size_t>(sampler.filter)));
    const auto address = [&](size_t axis) { return kAddressModeNames.at(static_cast<size_t>(sampler.address[axis])); };
    if (sampler.address != Sampler().address)
        words.add("--address", fmt::format("{},{},{}", address(0), address(1), address(2)));
    if (texel::bitCast<texel::Bits>(sampler.borderColor) != texel::Bits{}) {
        std::string color = borderColorText(sampler.borderColor);
        std::erase(color, ' ');
        words.add("--border-color", color);
    }
    if (sampler.readAsInteger)
        words.add("--read", "element");
    for (const auto& [option, isSet] :
         {std::pair("--normalized-coords", sampler.normalizedCoordinates), std::pair("--seamless", sampler.seamless),
          std::pair("--decode-srgb", sampler.srgb)}) {
        words.addSwitch(option, isSet);
    }
    if (!sampler.srgb && defaultSampler(descriptor).srgb)
        words.refuse("a sampler that does not decode an sRGB format");
    addMipWords(descriptor, sampler, words);
    if (sampler.plane != 0)
        words.add("--texture-plane", std::to_string(sampler.plane));
    if (const std::optional<ResourceView>& view = sampler.view) {
        words.add("--view-format", view->format.name());
        words.add("--view-levels", fmt::format("{},{}", view->firstLevel, view->lastLevel));
        words.add("--view-layers", fmt::format("{},{}", view->firstLayer, view->lastLayer));
    }
}

void addCallWords(Shape shape, const FetchMethod& method, const FetchPoint& point, RenderWords& words)
{
    switch (method.call) {
    case FetchCall::Plain: break;
    case FetchCall::Lod: words.addNumbers("--lod", "a level of detail", kLodLimits, {point.lod}); break;
    case FetchCall::Gather: words.add("--gather", std::to_string(method.component)); break;
    case FetchCall::Surface: words.add("--surface", method.clampsSurface ? "clamp" : "zero"); break;
    case FetchCall::Grad:
        for (const auto& [option, gradient] : {std::pair("--dx", point.dx), std::pair("--dy", point.dy)}) {
            std::string text = gradientText(shape, gradient);
            std::erase(text, ' ');
            words.add(option, text);
        }
    }
}

} // namespace

Result<std::vector<std::string>> renderArguments(const Descriptor& descriptor, const Tags& tags,
                                                 const ViewSettings& view, const Viewport& viewport)
{
    RenderWords words;
    if (!viewModeRow(view.mode).suits(descriptor))
        words.refuse(fmt::format("the {} view of a {}", viewModeName(view.mode), shapeNoun(descriptor.shape())));
    words.add("--view", viewModeName(view.mode));
    addFrameWords(view, viewport, words);
    addPlaceWords(descriptor, view, words);
    addToneWords(descriptor.format, tags, view, words);
    if (view.throughSampler && !isVolumeRendering(view.mode)) {
        TB_TRY(attempting("make the texture", checkSampling(descriptor, view.sampling)));
        words.addSwitch("--through-sampler", true);
        if (view.sampling.method.call != FetchCall::Surface)
            addSamplerWords(descriptor, view.sampling.sampler, words);
        addCallWords(descriptor.shape(), view.sampling.method, view.point, words);
    }
    return words.finished();
}

} // namespace tb::ui
