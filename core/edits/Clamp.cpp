#include "edits/EditList.h"
#include "edits/ElementEdits.h"
#include "edits/TexelWriting.h"

#include <cmath>

namespace tb {
namespace {

struct ClampEdit {
    std::string low = "0";
    std::string high = "1";
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "clamp",
        .title = "Clamp",
        .help = "Keeps values between two bounds; -inf or inf leaves a side open. Give a number "
                "for each channel, or one for all but alpha.",
        .action = "clamp"};

    EditParameters parameters()
    {
        return {textParameter("LOW", "Low", low), textParameter("HIGH", "High", high), partParameter(part)};
    }

    Result<texel::Adjust> kernel(Format format, const Tags& tags, unsigned channels) const
    {
        texel::Adjust adjust = neutralAdjust(format, channels);
        adjust.low = TB_TRY(parsePerChannel(format, tags, channels, low, -INFINITY));
        adjust.high = TB_TRY(parsePerChannel(format, tags, channels, high, INFINITY));
        for (int c = 0; c < format.channels(); ++c) {
            if (!(adjust.low[c] <= adjust.high[c]))
                return fail(ErrorKind::BadArgument,
                            "The bounds must be numbers, and the low one not above the high one; you gave {} and {}.",
                            low, high);
            if (!texel::isInteger(format.encoding()))
                continue;
            // Rounding to the nearest integer could leave a value outside the bounds.
            adjust.low[c] = std::ceil(adjust.low[c]);
            adjust.high[c] = std::floor(adjust.high[c]);
            if (adjust.low[c] > adjust.high[c])
                return fail(ErrorKind::BadArgument, "{} holds whole numbers, and there is none from {} to {}.",
                            format.name(), low, high);
        }
        return adjust;
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        const unsigned channels = TB_TRY(findTarget(subject.descriptor, part)).channels;
        TB_TRY(kernel(subject.descriptor.format.decoded(), subject.tags, channels));
        return {};
    }

    Result<void> apply(Change& change) const
    {
        const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
        const texel::Adjust adjust =
            TB_TRY(kernel(change.array().format().decoded(), change.texture().tags, target.channels));
        TB_TRY(checkGuessedAlpha(change, target, low));
        if (!hidesBits(change.texture()))
            return runOnTarget(change, target, [&](const Region&) { return adjust; });
        const ChannelNumbers least = TB_TRY(parseExactly(change, target.channels, low, -INFINITY));
        const ChannelNumbers most = TB_TRY(parseExactly(change, target.channels, high, INFINITY));
        const bool areWhole = !isFloating(change.texture().tensor->tensor.info().type);
        return updateTarget(change, target, [&](Number value, int c) {
            return std::min(std::max(value, areWhole ? std::ceil(least[c]) : least[c]),
                            areWhole ? std::floor(most[c]) : most[c]);
        });
    }
};

} // namespace

std::vector<EditKind> clampEdits()
{
    return {kindOf<ClampEdit>()};
}

} // namespace tb
