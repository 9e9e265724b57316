#include "import/StandIn.h"

#include "base/Parallel.h"
#include "import/ImportMeaning.h"
#include "model/DriverVersions.h"
#include "texel/Decode.h"

#include <algorithm>

namespace tb {
namespace {

texel::Bits standInTexel(const StandIn& standIn, const texel::Source<texel::LinearStorage>& source, texel::Int3 at)
{
    const Encoding target = standIn.to.encoding();
    if (standIn.from.isYuv()) {
        if (target != Encoding::F32)
            return texel::decodeYuvTexel(source, standIn.color, at);
        if (standIn.isInterim)
            return texel::bitCast<texel::Bits>(texel::yuvTexelColor(source, standIn.color, at));
        const texel::YuvLayout layout = source.format.yuv;
        return texel::bitCast<texel::Bits>(
            standIn.color.toRgb(texel::loadYuvCodes(source.storage, layout, at.x, at.y, at.z), layout.bits));
    }
    auto codes = texel::vectorCast<std::uint32_t>(source.codes<float>(at.x, at.y, at.z));
    for (int c = 0; c < 4 && target != Encoding::U16; ++c) {
        const auto largest = static_cast<std::uint32_t>(texel::fullScaleCode(Encoding::Unorm1010102, c));
        codes[c] = target == Encoding::F32
                       ? texel::bitCast<std::uint32_t>(static_cast<float>(codes[c] / static_cast<double>(largest)))
                       : (codes[c] * 65535 + largest / 2) / largest;
    }
    return texel::packFields(target, codes);
}

bool passesAsCodes(Format from, const Tags& tags, Format to, const ConversionOptions& options)
{
    return makeConversion(from, tags, to, tags, options).toUnit[0] == 1;
}

/// On the way to a format that was asked for: what a device would make of the texels first.
StandIn standInTowards(StandIn standIn, const Tags& tags, const ImportRequest& request, Format named)
{
    const Format own = standIn.from.decoded();
    if (!standIn.from.isYuv()) {
        const bool asCodes =
            passesAsCodes(own, tags, named.decoded(),
                          {.normalize = request.normalize || named.isYuv(), .keepValues = request.keepValues});
        const Encoding byValue = texel::isFloat(named.decoded().encoding()) ? Encoding::F32 : Encoding::Unorm16;
        standIn.to = {asCodes ? Encoding::U16 : byValue, 4};
    } else if (texel::isInteger(named.encoding()) || named.decoded().encoding() == own.encoding()) {
        standIn.to = own;
    }
    standIn.isInterim = true;
    return standIn;
}

} // namespace

Descriptor StandIn::describe(Descriptor original) const
{
    original.format = to;
    original.flags &= ~flag::kVideo;
    return original;
}

Tags StandIn::retag(Tags original) const
{
    // Floats that are only guessed to be color would keep their numbers in a change of type.
    original.isGuessed = original.isGuessed && (isInterim || to.encoding() != Encoding::F32);
    // Codes that do not span their type are numbers.
    return to.encoding() == Encoding::U16 && original.isColor() ? withContent(original, Content::Data, to) : original;
}

std::string StandIn::explain(const Limits& limits) const
{
    const std::string cause = from.row().since > 0
                                  ? needsDriverText(from.name(), from.row().since, limits)
                                  : needsDriverText("The video flag of " + from.name(), kVideoFlagSince, limits);
    if (from.isYuv())
        return fmt::format("{} So it is loaded as RGB in {}, which loses nothing.", cause, to.name());
    return fmt::format("{} So it is loaded as {}, which loses nothing{}.", cause, to.name(),
                       to.encoding() == Encoding::Unorm16 ? ": the code 1023 becomes 65535" : "");
}

Result<void> StandIn::convert(const Region& region, Bytes packed,
                              const std::function<Result<void>(const Region&, Bytes)>& write) const
{
    auto* data = const_cast<std::byte*>(packed.data());
    const texel::Source<texel::LinearStorage> source{packedStorage(from, region.size, data), from.forKernels(),
                                                     forKernels(region.size)};
    for (const Slab& slab : splitIntoSlabs(to, region, kStreamSlabBytes)) {
        const HostBuffer converted = TB_TRY(HostBuffer::allocate(slab.bytes));
        const Extent size = slab.region.size;
        const texel::LinearStorage target = packedStorage(to, size, converted.data());
        const texel::Int3 corner = forKernels({0, slab.region.y - region.y, slab.region.z - region.z});
        parallelFor(size.height * size.depth, 16, [&](size_t begin, size_t end) {
            for (size_t row = begin; row < end; ++row) {
                const auto y = static_cast<int>(row % size.height);
                const auto z = static_cast<int>(row / size.height);
                for (int x = 0; x < static_cast<int>(size.width); ++x)
                    target.store(0, x, y, z, standInTexel(*this, source, {x, corner.y + y, corner.z + z}));
            }
        });
        TB_TRY(write(slab.region, converted.bytes()));
    }
    return {};
}

StandIn chooseStandIn(Format format, const Tags& tags, const Limits& limits)
{
    const bool keepsCodes = !format.isYuv() && tags.content == Content::Labels;
    return {format, keepsCodes ? Format(Encoding::U16, 4) : standInFormat(format, limits), tags.yuvColor()};
}

Result<void> suitDriver(const ImportRequest& request, const Limits& limits, Decoder& decoder)
{
    const Format own = decoder.descriptor.format;
    if (standInFormat(own, limits) == own || request.format == own)
        return {};
    const Tags tags = TB_TRY(requestedTags(decoder.tags, own, request));
    StandIn standIn = chooseStandIn(own, tags, limits);
    if (request.format)
        standIn = standInTowards(standIn, tags, request, *request.format);

    decoder.descriptor = standIn.describe(decoder.descriptor);
    decoder.hasFlags = decoder.hasFlags && !own.isYuv();
    decoder.tags = standIn.retag(decoder.tags);
    if (!request.format)
        decoder.notes.push_back(standIn.explain(limits));
    decoder.decode = [standIn, decodeOwn = decoder.decode](const InputFile& file, const TexelSink& sink) {
        const auto write = [&](const Region& region, Bytes bytes) {
            return standIn.convert(region, bytes, sink.write);
        };
        return decodeOwn(file, {write, sink.wants, sink.countNarrowed});
    };
    return {};
}

} // namespace tb
