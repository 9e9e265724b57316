#include "edits/TexelWriting.h"

#include "base/Checked.h"
#include "edits/MipFollowing.h"
#include "measure/Statistics.h"
#include "model/TexelText.h"

namespace tb {

Result<void> runOnTexels(Change& change, const Region& region, const KernelForPiece& kernelFor, PixelWork& work)
{
    const Format format = change.array().format();
    for (const Region& part :
         work.piecesOf({&change.array(), region}, format.isPlain() ? 0 : format.decoded().plane(0).bytes)) {
        const ArrayRegion target{&change.array(), part};
        TB_TRY(work.modify(target, change.texture().tags, [&](const ArrayRegion& texels) {
            return work.runInPlace(texels, [&](const Region& piece) {
                return kernelFor(matchingPiece(target, texels.region, piece).region);
            });
        }));
    }
    return {};
}

Result<void> runOnTarget(Change& change, const EditTarget& target, const KernelForPiece& kernelFor)
{
    TB_TRY(change.willWrite(target.regions));
    PixelWork work(change.device(), change.progress());
    for (const Region& region : target.regions)
        TB_TRY(runOnTexels(change, region, kernelFor, work));
    work.noteLosses(change.array().format().decoded(), change.notes());
    return target.mipsFollow ? followInMips(change, target.regions, work) : Result<void>();
}

Result<void> writeChannels(const ArrayRegion& texels, unsigned channels, PixelWork& work,
                           const PixelWork::PlainChange& write)
{
    if (channels == kEveryChannel)
        return write(texels);
    const Format format = texels.array->format();
    HostBuffer before = TB_TRY(HostBuffer::allocate(packedBytes(format, texels.region.size)));
    HostBuffer after = TB_TRY(HostBuffer::allocate(before.size()));
    TB_TRY(work.device().readBack(texels, before.bytes(), {.logged = false}));
    TB_TRY(write(texels));
    TB_TRY(work.device().readBack(texels, after.bytes(), {.logged = false}));
    const auto written = std::bit_cast<std::array<std::byte, sizeof(texel::Bits)>>(
        texel::mergeChannels(format.encoding(), {}, {{~0U, ~0U, ~0U, ~0U}}, channels));
    const size_t texelBytes = format.plane(0).bytes;
    for (size_t start = 0; start < after.size(); start += texelBytes) {
        for (size_t index = 0; index < texelBytes; ++index) {
            std::byte& byte = after.data()[start + index];
            byte = (byte & written[index]) | (before.data()[start + index] & ~written[index]);
        }
    }
    TB_TRY(work.device().upload(texels, after.bytes(), {.logged = false}));
    return {};
}

Result<void> modifyChannels(Change& change, const Region& region, unsigned channels, PixelWork& work,
                            const PixelWork::PlainChange& write)
{
    return work.modify({&change.array(), region}, change.texture().tags,
                       [&](const ArrayRegion& texels) { return writeChannels(texels, channels, work, write); });
}

Result<void> convertTarget(Change& change, const EditTarget& target, const texel::Conversion& conversion)
{
    TB_TRY(change.willWrite(target.regions));
    PixelWork work(change.device(), change.progress());
    const auto convert = [&](const ArrayRegion& texels) {
        return work.runInPlace(texels, [&](const Region&) { return texel::Remap{conversion, {}}; });
    };
    for (const Region& region : target.regions)
        TB_TRY(modifyChannels(change, region, target.channels, work, convert));
    work.noteLosses(change.array().format().decoded(), change.notes());
    return target.mipsFollow ? followInMips(change, target.regions, work) : Result<void>();
}

texel::Adjust neutralAdjust(Format format, unsigned channels)
{
    return {.fromValues = makeConversion({Encoding::F32, 4}, format), .channels = channels};
}

Result<void> checkGuessedAlpha(Change& change, const EditTarget& target, std::string_view text)
{
    const Texture& texture = change.texture();
    if (!texture.tags.isGuessed || texture.tags.source.channels == 3 || target.channels != kEveryChannel ||
        TB_TRY(splitNumbers(text, 4)).size() > 1)
        return {};
    if (texture.tensor && texel::isFloat(texture.array->format().encoding())) {
        const Statistics statistics = TB_TRY(
            computeStatistics(texture, wholeLevel(texture.descriptor()), false, change.device(), change.progress()));
        // A renderer's filter may carry alpha a little beyond 0 and 1.
        constexpr double kMargin = 0.25;
        if (const ChannelStatistics& last = statistics.channels.back();
            last.lowest < -kMargin || last.highest > 1 + kMargin)
            return fail(ErrorKind::BadArgument,
                        "One number would leave the fourth channel alone as alpha, but its values run from {:g} to "
                        "{:g}. Give four numbers, name the channels, or make the content data.",
                        last.lowest, last.highest);
    }
    change.notes().emplace_back(
        "The fourth channel is taken for alpha, and stays as it is. Give four numbers to change it too.");
    return {};
}

Result<texel::Double4> parsePerChannel(Format format, const Tags& tags, unsigned channels, std::string_view text,
                                       double neutral)
{
    const std::vector<double> numbers = TB_TRY(parseChannelNumbers(format, text));
    texel::Double4 result{{neutral, neutral, neutral, neutral}};
    // The fourth channel of a file with three is only there because CUDA needs it.
    const bool hasAlpha = tags.alpha != Alpha::None || tags.grayAlpha || tags.source.channels == 3;
    const bool writesColor = (channels & ((1U << tags.colorChannels(format)) - 1)) != 0;
    const bool sparesLast = numbers.size() == 1 && hasAlpha && writesColor;
    for (int c = 0; c < (sparesLast ? tags.colorChannels(format) : format.channels()); ++c)
        result[c] = numbers[static_cast<size_t>(c) % numbers.size()];
    return result;
}

} // namespace tb
