#include "edits/EditList.h"
#include "edits/ElementEdits.h"
#include "edits/NanFilling.h"
#include "edits/TexelWriting.h"
#include "model/TexelText.h"

#include <cmath>

namespace tb {
namespace {

struct ScaleEdit {
    std::string scale = "1";
    std::string bias = "0";
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "scale",
        .title = "Scale and Bias",
        .help = "Each value becomes value * scale + bias. Give a number for each channel, or one for all but alpha.",
        .action = "scaleBias"};

    EditParameters parameters()
    {
        return {textParameter("SCALE", "Scale", scale), textParameter("[BIAS]", "Bias", bias), partParameter(part)};
    }

    Result<texel::Adjust> kernel(Format format, const Tags& tags, unsigned channels) const
    {
        texel::Adjust adjust = neutralAdjust(format, channels);
        adjust.scale = TB_TRY(parsePerChannel(format, tags, channels, scale, 1));
        adjust.bias = TB_TRY(parsePerChannel(format, tags, channels, bias, 0));
        for (int c = 0; c < 4; ++c) {
            if (!std::isfinite(adjust.scale[c]) || !std::isfinite(adjust.bias[c]))
                return fail(ErrorKind::BadArgument, "A scale or bias must be finite; you gave {}.",
                            std::isfinite(adjust.scale[c]) ? bias : scale);
        }
        return adjust;
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        TB_TRY(kernel(subject.descriptor.format.decoded(), subject.tags, part.channels));
        return {};
    }

    Result<void> apply(Change& change) const
    {
        const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
        const texel::Adjust adjust =
            TB_TRY(kernel(change.array().format().decoded(), change.texture().tags, target.channels));
        TB_TRY(checkGuessedAlpha(change, target, scale));
        if (hidesBits(change.texture())) {
            const ChannelNumbers factors = TB_TRY(parseExactly(change, target.channels, scale, 1));
            const ChannelNumbers terms = TB_TRY(parseExactly(change, target.channels, bias, 0));
            // Doubles are rounded after each operation, as NumPy rounds them.
            const bool areDoubles = isFloating(change.texture().tensor->tensor.info().type);
            return updateTarget(change, target, [&](Number value, int c) -> Number {
                return areDoubles ? static_cast<double>(value) * adjust.scale[c] + adjust.bias[c]
                                  : value * factors[c] + terms[c];
            });
        }
        return runOnTarget(change, target, [&](const Region&) { return adjust; });
    }
};

struct ReplaceNanEdit {
    std::string value; ///< Empty to fill from the neighbors.
    bool infinitiesToo = false;
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "replace-nan",
        .title = "Replace NaN",
        .help = "Fills each NaN from its finite neighbors, or with a value: one for all channels, or one for each.",
        .action = "replaceNan"};

    EditParameters parameters()
    {
        EditParameter given = textParameter("[VALUE]", "Value", value);
        given.unsetTitle = "From the neighbors";
        EditParameter where = partParameter(part);
        where.prefersTensor = true;
        return {given, switchParameter("inf=yes", "Infinities too", infinitiesToo), where};
    }

    static std::string whyNot(const Descriptor& descriptor)
    {
        return texel::isFloat(descriptor.format.decoded().encoding()) ? "" : "Only floating-point formats hold NaN.";
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        if (!value.empty() && subject.slice != nullptr && subject.slice->hasOwnType())
            TB_TRY(parseElements(*subject.slice, value));
        else if (!value.empty())
            TB_TRY(parseTexel(subject.descriptor.format.decoded(), value));
        return {};
    }

    Result<void> apply(Change& change) const
    {
        if (value.empty())
            return fillNanFromNeighbours(change, part, infinitiesToo);
        const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
        if (const TensorSlicePtr& slice = change.texture().tensor; slice && slice->info().hasOwnType()) {
            const ChannelNumbers numbers = TB_TRY(parseElements(slice->info(), value));
            return updateTarget(change, target, [&](Number old, int c) {
                return std::isnan(old) || (infinitiesToo && std::isinf(old)) ? numbers[c] : old;
            });
        }
        const Format format = change.array().format().decoded();
        texel::Adjust adjust = neutralAdjust(format, target.channels);
        adjust.replacesNan = true;
        adjust.replacesInfinity = infinitiesToo;
        adjust.replacement = texel::unpack<double>(format.encoding(), TB_TRY(parseTexel(format, value)));
        return runOnTarget(change, target, [&](const Region&) { return adjust; });
    }
};

} // namespace

std::vector<EditKind> adjustEdits()
{
    return {kindOf<ScaleEdit>(), kindOf<ReplaceNanEdit>()};
}

} // namespace tb
