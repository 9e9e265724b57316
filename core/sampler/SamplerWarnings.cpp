#include "model/DescriptorText.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "sampler/TexelDecoding.h"

#include <algorithm>
#include <cmath>

// Each warning states what an H100 does; tests/data/h100 has the recordings.

namespace tb {
namespace {

class WarningFinder {
public:
    WarningFinder(const Descriptor& descriptor, const Sampling& sampling)
        : m_stored(descriptor), m_viewed(viewedResource(descriptor, sampling.sampler)), m_sampler(sampling.sampler),
          m_method(sampling.method)
    {
    }

    std::vector<Problem> warnings() &&
    {
        if (m_viewed.shape() == Shape::Linear) {
            ofLinearMemory();
        } else {
            ofAddressing();
            ofBorder();
            ofLevels();
            ofCall();
        }
        ofReading();
        ofPlane();
        return std::move(m_warnings);
    }

private:
    void warn(const char* rule, std::string message, std::string fix)
    {
        m_warnings.push_back({rule, std::move(message), std::move(fix)});
    }

    bool uses(AddressMode mode) const
    {
        const std::span modes(m_sampler.address.data(), addressedAxes(m_viewed.shape()));
        return std::ranges::count(modes, mode) > 0;
    }

    bool blendsLevels() const { return m_sampler.mipFilter == Filter::Linear && m_viewed.levelCount() > 1; }

    void ofLinearMemory()
    {
        if (m_sampler.filter == Filter::Linear || m_sampler.normalizedCoordinates ||
            m_sampler.address[0] != AddressMode::Clamp)
            warn("linear-ignores",
                 "tex1Dfetch ignores the filter, the address mode and normalized coordinates, and returns 0 beyond the "
                 "ends.",
                 "Use a 1D array, or pitched memory of one row, to have them.");
    }

    void ofAddressing()
    {
        const bool isCubemap = isCube(m_viewed.shape());
        const bool repeats = uses(AddressMode::Wrap) || uses(AddressMode::Mirror);
        if (m_stored.levelCount() > 1 && !isCubemap && !m_sampler.normalizedCoordinates)
            warn("mipmap-unnormalized",
                 "A mipmapped array takes coordinates from 0 to 1 even without the flag for them.",
                 "Turn normalized coordinates on, and divide by the size.");
        if (repeats && !isCubemap && !m_sampler.normalizedCoordinates)
            warn("wrap-unnormalized", "Wrap and mirror act as clamp without normalized coordinates.",
                 "Turn normalized coordinates on.");
        if (m_sampler.seamless && (repeats || uses(AddressMode::Border)))
            warn("seamless-address", "A seamless cubemap ignores its address modes.", "Use clamp.");
        if (isCubemap && !m_sampler.seamless && m_sampler.filter == Filter::Linear)
            warn("cube-seams",
                 uses(AddressMode::Wrap)
                     ? "Without seamless filtering, wrap blends each edge of a face with the opposite edge of the same "
                       "face."
                     : "Without seamless filtering, each face is filtered on its own, so its edges show.",
                 "Turn seamless filtering on.");
    }

    void ofBorder()
    {
        const bool blendsRow = m_viewed.shape() == Shape::OneD && m_sampler.filter == Filter::Linear &&
                               m_sampler.address[1] == AddressMode::Border;
        if (blendsRow)
            warn("tex1d-border",
                 "tex1D reads a 2D texture of one row at y = 0, so with a border on the second axis every filtered "
                 "fetch is half border color.",
                 "Use clamp on the second axis.");
        if (!blendsRow && !uses(AddressMode::Border) && m_sampler.borderColor != texel::Float4{})
            warn("border-unused", "The border color does nothing unless an axis has the address mode border.",
                 "Use that mode.");
        if (!blendsRow && (!uses(AddressMode::Border) || m_sampler.seamless))
            return;
        const TexelDecoder decoder(m_viewed.format, m_sampler);
        for (int c = 0; c < m_viewed.format.channels(); ++c) {
            const float asked = m_sampler.borderColor[c];
            const double got = decoder.valueOf(decoder.border(), c);
            if (readsIntegers(m_viewed.format, m_sampler)) {
                if (std::isnormal(asked))
                    return warn("border-bits",
                                fmt::format("For integer reads the border color is not converted: the low bits of the "
                                            "float {} give {}.",
                                            asked, got),
                                "Put the integer's own bits in the float; here, type them in hexadecimal, as 0x7.");
            } else if (std::abs(got - asked) > 1e-7) {
                return warn("border-quantized",
                            fmt::format("The border color is stored as {}: {} becomes {:.6g}.", m_viewed.format.name(),
                                        asked, got),
                            "Choose a color that the format holds.");
            }
        }
    }

    void ofReading()
    {
        const Format format = m_viewed.format;
        const bool integers = readsIntegers(format, m_sampler);
        const bool filters = (m_sampler.filter == Filter::Linear || blendsLevels()) &&
                             m_method.call != FetchCall::Gather && m_viewed.shape() != Shape::Linear;
        if (integers && filters)
            warn("linear-integer",
                 fmt::format("Linear filtering of integer reads is undefined. The runtime refuses it; the driver "
                             "accepts it, and {}.",
                             format.asNormalized() != format ? "rounds to whole numbers"
                                                             : "blends the bits as if they were floats"),
                 format.asNormalized() != format ? "Read normalized, or use point filtering."
                                                 : "Use a float format, or point filtering.");
        if (m_sampler.readAsInteger && texel::isNormalized(format.decoded().encoding()))
            warn("integer-ignored", fmt::format("{} is always read normalized.", format.name()),
                 format.isPlain() ? "Use an integer format, or a view with one, for the codes." : "Read normalized.");
        const int decoded = srgbChannels(format, m_sampler);
        if (m_sampler.srgb && decoded == 0)
            warn("srgb-ignored",
                 fmt::format("sRGB is ignored for {}{}: only unsigned 8-bit color that is read normalized is decoded.",
                             format.name(), integers ? " read as integers" : ""),
                 "Turn sRGB off, and decode in the kernel.");
        else if (decoded == 1 && format.channels() == 2)
            warn("srgb-second-channel",
                 "Of two channels, only the first is decoded from sRGB; the second counts as alpha.",
                 "Use four channels if both are color.");
        const auto isWhole = [&](size_t length) { return length % (size_t{1} << m_sampler.view->lastLevel) == 0; };
        if (m_sampler.view && format.isBlockCompressed() && !(isWhole(m_stored.width) && isWhole(m_stored.height)))
            warn("view-mip-blocks",
                 "The array's levels halve its blocks and the view's halve its texels, so some levels have too few "
                 "blocks, and their edges are undefined.",
                 "End the view at a level whose size in blocks is still exact.");
    }

    void ofPlane()
    {
        if (m_stored.format.isYuv() && m_viewed.height <= 16 && m_viewed.width * m_viewed.format.plane(0).bytes > 64)
            warn("yuv-few-rows",
                 "With driver 580, fetches from a YUV plane of 16 rows or fewer are wrong beyond the first 64 bytes of "
                 "a row. The model does not copy that.",
                 "Use a taller array.");
    }

    void ofLevels()
    {
        const bool hasLevels = m_viewed.levelCount() > 1;
        if (!hasLevels && m_sampler.mipFilter == Filter::Linear)
            warn("no-levels", "The mip filter does nothing with one level.", "Use a mipmapped array with more.");
        else if (!hasLevels && (m_sampler.mipBias != 0 || m_sampler.minLod > 0))
            warn("no-levels", "The LOD's bias and clamps do nothing with one level.",
                 "Use a mipmapped array with more.");
        if (hasLevels && m_sampler.minLod > m_sampler.maxLod)
            warn("lod-clamps", "The minimum LOD is above the maximum, and wins.", "Raise the maximum.");
        else if (hasLevels && m_sampler.maxLod <= 0)
            warn("max-lod-zero", "With a maximum LOD of 0, as in a zeroed descriptor, every fetch reads level 0.",
                 fmt::format("Set it to {}.", m_viewed.levelCount() - 1));
        if (hasLevels && m_sampler.mipBias != 0 && m_method.call == FetchCall::Plain)
            warn("bias-ignored", "A plain fetch reads LOD 0, within the clamps, and ignores the bias.",
                 "Fetch with a LOD or with gradients.");
        if (m_sampler.maxAnisotropy > 16)
            warn("anisotropy-clamped", "Anisotropy is clamped to 16.", "Use 16.");
        if (m_sampler.maxAnisotropy > 1 && !isAnisotropic(m_viewed.shape(), m_sampler))
            warn("anisotropy-ignored",
                 fmt::format("A {} is not filtered anisotropically.", shapeNoun(m_viewed.shape())),
                 "Turn anisotropy off.");
        else if (m_sampler.maxAnisotropy > 1 && m_method.call != FetchCall::Grad)
            warn("anisotropy-ignored", "Anisotropy needs gradients, which only the Grad calls have.",
                 "Fetch with gradients.");
    }

    void ofCall()
    {
        if (m_method.call != FetchCall::Gather)
            return;
        if (m_method.component >= m_viewed.format.channels())
            warn("gather-component", fmt::format("{} has no component {}.", m_viewed.format.name(), m_method.component),
                 "Gather one that it has.");
        if (!m_stored.has(flag::kGather))
            warn("gather-flag",
                 "CUDA promises gather only for arrays with the gather flag, though an H100 does without.",
                 "Use a 2D array with that flag.");
    }

    const Descriptor& m_stored;
    Descriptor m_viewed;
    const Sampler& m_sampler;
    const FetchMethod& m_method;
    std::vector<Problem> m_warnings;
};

std::vector<Problem> surfaceWarnings(const Descriptor& descriptor, const Sampling& sampling)
{
    const Format format = descriptor.format;
    if (texel::isInteger(format.encoding()) || format.encoding() == Encoding::F32)
        return {};
    return {{"surface-bits",
             fmt::format("A surface does not convert: it returns the raw bits of {} as {}.", format.name(),
                         cudaTypeName(fetchTypeFormat(descriptor, sampling))),
             format.encoding() == Encoding::F16 ? "Convert them with __ushort_as_half, or fetch through a texture."
                                                : "Scale the codes in the kernel, or fetch through a texture."}};
}

} // namespace

std::vector<Problem> samplingWarnings(const Descriptor& descriptor, const Sampling& sampling)
{
    return sampling.method.call == FetchCall::Surface ? surfaceWarnings(descriptor, sampling)
                                                      : WarningFinder(descriptor, sampling).warnings();
}

std::vector<Problem> pointWarnings(const Descriptor& descriptor, const Sampling& sampling,
                                   std::span<const FetchPoint> points)
{
    std::vector<Problem> warnings;
    const FetchCall call = sampling.method.call;
    const auto zero = std::ranges::find_if(
        points, [](const FetchPoint& point) { return point.at.x == 0 && point.at.y == 0 && point.at.z == 0; });
    if (isCube(descriptor.shape()) && call != FetchCall::Surface && zero != points.end())
        warnings.push_back(
            {"zero-direction",
             fmt::format("The direction 0, 0, 0{} points at no face, so its fetch means nothing. The model reads the "
                         "middle of +Z; a GPU may differ.",
                         points.size() > 1 ? fmt::format(" of fetch {}", zero - points.begin() + 1) : ""),
             "Give a direction of any other length."});
    if (call == FetchCall::Lod && viewedResource(descriptor, sampling.sampler).levelCount() == 1 &&
        std::ranges::any_of(points, [](const FetchPoint& point) { return point.lod > 0; }))
        warnings.push_back({"no-levels", "The LOD does nothing with one level.", "Use a mipmapped array with more."});
    return warnings;
}

} // namespace tb
