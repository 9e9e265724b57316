#include "view/ViewSettings.h"

#include "sampler/SamplerRules.h"
#include "sampler/TextureUnit.h"
#include "texel/view/Tone.h"

#include <algorithm>

namespace tb {

ViewSettings defaultView(const Descriptor& descriptor)
{
    ViewSettings view;
    view.mode = viewModesFor(descriptor).front();
    view.sampling.sampler = defaultSampler(descriptor);
    // Off the texel centers, so that filtering has something to show, and with a step of two texels for each pixel.
    constexpr size_t kFaceAhead = 4;
    view.point =
        pointWithin(descriptor, view.sampling, {0.3F, 0.4F, 0.5F}, isCube(descriptor.shape()) ? kFaceAhead : 0);
    const texel::Float3 extent =
        coordinateExtent(descriptor, view.sampling.sampler) * (isCube(descriptor.shape()) ? 4 : 2);
    view.point.dx.x = extent.x / static_cast<float>(descriptor.width);
    view.point.dy.y = extent.y / static_cast<float>(descriptor.size().height);
    // The first slice of a scan is usually empty, and a volume seen head on looks flat.
    if (descriptor.shape() == Shape::ThreeD) {
        view.column = descriptor.width / 2;
        view.row = descriptor.height / 2;
        view.layer = descriptor.depth / 2;
        // In the middle of that slice, where no filter blends it with the next.
        view.point.at.z = static_cast<float>((static_cast<double>(view.layer) + 0.5) *
                                             coordinateExtent(descriptor, view.sampling.sampler).z /
                                             static_cast<double>(descriptor.depth));
        view.yawDegrees = -30;
        view.pitchDegrees = -20;
    }
    return view;
}

ViewSettings withSpacing(const Descriptor& descriptor, const Tags& tags, ViewSettings view)
{
    constexpr double kMost = 1000;
    const bool isSpaced = tags.spacing && !view.hasSquareTexels && !isCube(descriptor.shape());
    for (size_t axis = 0; axis < view.stretch.size(); ++axis) {
        const bool hasAxis = isSpaced && axis < axisCount(descriptor.shape());
        view.stretch[axis] =
            hasAxis ? std::clamp(tags.spacing->step[axis] / tags.spacing->step[0], 1 / kMost, kMost) : 1;
    }
    return view;
}

ViewSettings fittedTo(const Descriptor& descriptor, ViewSettings view)
{
    if (std::ranges::count(viewModesFor(descriptor), view.mode) == 0) {
        view.mode = viewModesFor(descriptor).front();
        view.fit = true;
    }
    view.level = std::min(view.level, descriptor.levelCount() - 1);
    view.layer = std::min(view.layer, layerCount(descriptor) - 1);
    view.column = std::min(view.column, descriptor.size().width - 1);
    view.row = std::min(view.row, descriptor.size().height - 1);
    if (!descriptor.format.isYuv())
        view.yuvPlane.reset();
    if (descriptor.format.decoded().channels() == 1)
        view.channels = ViewSettings().channels;
    return view;
}

ViewSettings withSampling(const Descriptor& descriptor, ViewSettings view, const Sampling& sampling)
{
    const Sampling before = std::exchange(view.sampling, sampling);
    if (!checkSampling(descriptor, before) || !checkSampling(descriptor, sampling))
        return view;
    if ((before.method.call == FetchCall::Surface) != (sampling.method.call == FetchCall::Surface)) {
        view.point.lod = static_cast<float>(view.level);
        const Footprint footprint = TextureUnit(descriptor, before).footprintOf(view.point);
        const Tap& tap = *std::ranges::max_element(footprint.taps(), {}, &Tap::weight);
        const texel::Int3 size = forKernels(viewedResource(descriptor, samplerInUse(before)).levelExtent(tap.level));
        const auto center = [](int place, int length) {
            return (static_cast<float>(std::clamp(place, 0, length - 1)) + 0.5F) / static_cast<float>(length);
        };
        view.point =
            pointWithin(descriptor, sampling,
                        {center(tap.place.x, size.x), center(tap.place.y, size.y), center(tap.place.z, size.z)},
                        descriptor.shape() == Shape::ThreeD ? 0 : std::clamp(tap.place.z, 0, size.z - 1), view.point);
    } else if (sampling.method.call != FetchCall::Surface) {
        const texel::Float3 from = coordinateExtent(descriptor, before.sampler);
        const texel::Float3 to = coordinateExtent(descriptor, sampling.sampler);
        for (texel::Float3* each : {&view.point.at, &view.point.dx, &view.point.dy}) {
            if (from != to)
                *each = {each->x / from.x * to.x, each->y / from.y * to.y, each->z / from.z * to.z};
        }
    }
    view.fit = view.fit || viewedResource(descriptor, samplerInUse(before)).size() !=
                               viewedResource(descriptor, samplerInUse(sampling)).size();
    return view;
}

ViewSettings withSamplingFor(const Descriptor& descriptor, const Descriptor& before, ViewSettings view)
{
    const ViewSettings fresh = defaultView(descriptor);
    Sampler& sampler = view.sampling.sampler;
    if (before.shape() != descriptor.shape() || before.size() != descriptor.size() ||
        before.levelCount() != descriptor.levelCount()) {
        sampler.normalizedCoordinates = fresh.sampling.sampler.normalizedCoordinates;
        sampler.maxLod = fresh.sampling.sampler.maxLod;
        view.sampling.method = {};
        view.point = fresh.point;
    }
    sampler.srgb = sampler.srgb && !before.format.row().srgb;
    view.sampling = fittedTo(descriptor, view.sampling);
    return view;
}

ViewSettings viewOfCompared(ViewSettings view, const Descriptor& first, const Descriptor& second)
{
    view.sampling = fittedTo(second, view.sampling);
    // Between an integer format and a normalized one, it is the codes that are alike.
    const auto codesPerValue = [](Format format) {
        const Encoding encoding = format.decoded().encoding();
        return texel::isNormalized(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    };
    if (texel::isInteger(first.format.encoding()) != texel::isInteger(second.format.encoding())) {
        const double scale = codesPerValue(first.format) / codesPerValue(second.format);
        const ValueRange range = view.range.value_or(typeRange(first.format));
        view.range = {range.black * scale, range.white * scale};
    }
    return fittedTo(second, view);
}

ViewSettings withErrorTone(ViewSettings view, ErrorView error, bool hasNonFinite)
{
    const bool isSsim = error == ErrorView::Ssim;
    const bool isSigned = error == ErrorView::Signed;
    view.range = isSsim ? std::optional(ValueRange{0, 1}) : std::nullopt;
    view.autoRange = !isSsim;
    view.percentiles.reset();
    view.rangeHolds = false;
    view.rangesEachImage = false;
    view.imageRanges = nullptr;
    view.scale = isSigned ? Scale::Symmetric : Scale::Linear;
    view.channels = ViewSettings().channels;
    view.exposure = 0;
    view.toneMap = ToneMap::Clip;
    view.srgb.reset();
    view.colorMap = isSsim ? ColorMap::Viridis : (isSigned ? ColorMap::Diverging : ColorMap::Inferno);
    view.marks = hasNonFinite ? texel::mark::kNan | texel::mark::kInfinite : 0;
    // The largest similarity under a pixel would hide the worst.
    view.showsLargest = !isSsim;
    view.throughSampler = false;
    view.yuvPlane.reset();
    return view;
}

size_t shownImage(const Descriptor& descriptor, const ViewSettings& view)
{
    if (descriptor.shape() == Shape::ThreeD)
        return std::min(view.layer >> view.level, descriptor.levelExtent(view.level).depth - 1);
    return isCube(descriptor.shape()) ? view.layer * kFaces + view.face : view.layer;
}

Region PickedTexel::region() const
{
    return regionOfTexel(level, place);
}

void chooseImageOf(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    const Region at = texel.region();
    view.level = at.level;
    view.layer = isCube(descriptor.shape()) ? at.z / kFaces : at.z;
    if (isCube(descriptor.shape()))
        view.face = at.z % kFaces;
    if (descriptor.shape() == Shape::ThreeD) {
        view.column = at.x << at.level;
        view.row = at.y << at.level;
        view.layer = at.z << at.level;
    }
}

} // namespace tb
