#include "edits/Fill.h"

#include "edits/EditList.h"
#include "edits/ElementEdits.h"
#include "edits/TexelWriting.h"
#include "model/TexelText.h"

namespace tb {
namespace {

Result<void> fillTarget(Change& change, const EditTarget& target, const std::string& value)
{
    if (const TensorSlicePtr& slice = change.texture().tensor; slice && slice->info().hasOwnType()) {
        const ChannelNumbers numbers = TB_TRY(parseElements(slice->info(), value));
        return updateTarget(change, target, [&](Number /*old*/, int channel) { return numbers[channel]; });
    }
    const texel::Bits bits = TB_TRY(parseTexel(change.array().format().decoded(), value));
    return runOnTarget(change, target, [&](const Region&) {
        return target.channels == kEveryChannel ? texel::Kernel(texel::Fill{{bits}})
                                                : texel::Kernel(texel::Paint{bits, {}, {}, INFINITY, target.channels});
    });
}

/// "0x3c00 0x0000", or "0x0000 in g" where only some channels are written.
std::string storedText(Format format, const texel::Bits& bits, unsigned channels)
{
    if (channels == kEveryChannel)
        return bitsText(format, bits);
    std::vector<std::string> fields = split(bitsText(format, bits), " ");
    // The channels of a packed format have no bytes of their own.
    if (fields.size() != static_cast<size_t>(format.channels()))
        fields = channelTexts(format, bits);
    std::vector<std::string> written;
    for (size_t c = 0; c < fields.size(); ++c) {
        if ((channels >> c & 1U) != 0)
            written.push_back(fmt::format("{} in {}", fields[c], "rgba"[c]));
    }
    return joinAsSentence(written);
}

} // namespace

EditParameters FillEdit::parameters()
{
    return {textParameter("VALUE", "Value", value), partParameter(part)};
}

void FillEdit::suggest(const Descriptor& /*descriptor*/, const EditCursor& cursor)
{
    value = cursor.value;
}

Result<EditPreview> FillEdit::preview(const EditSubject& subject) const
{
    if (subject.slice != nullptr && subject.slice->hasOwnType()) {
        const ElementType type = scalarOf(subject.slice->tensor.type);
        const ChannelNumbers numbers = TB_TRY(parseElements(*subject.slice, value));
        std::vector<std::string> texts(subject.slice->channels());
        for (size_t c = 0; c < texts.size(); ++c)
            texts[c] = numberText(type, numbers[c]);
        return EditPreview{fmt::format("Stored as {} in {}.", join(texts, ", "), typeName(type))};
    }
    const Format format = subject.descriptor.format;
    const texel::Bits bits = TB_TRY(parseTexel(format.decoded(), value));
    const unsigned channels = TB_TRY(findTarget(subject.descriptor, part)).channels;
    return EditPreview{format.isPlain() ? fmt::format("Stored as {}.", storedText(format, bits, channels))
                                        : fmt::format("Stored as nearly as {} can.", format.name())};
}

Result<void> FillEdit::apply(Change& change) const
{
    return fillTarget(change, TB_TRY(findTarget(change.descriptor(), part)), value);
}

SetTexelEdit SetTexelEdit::at(const Region& texel, std::string text)
{
    return {{texel.x, texel.y, texel.z}, std::move(text), partOfLevel(texel.level)};
}

EditParameters SetTexelEdit::parameters()
{
    return {parameter("X,Y", place, parseTexelPlace, texelPlaceText), textParameter("VALUE", {}, value),
            partParameter(part)};
}

Result<void> SetTexelEdit::apply(Change& change) const
{
    return fillTarget(change, TB_TRY(findTexel(change.descriptor(), part, place)), value);
}

std::vector<EditKind> fillEdits()
{
    return {kindOf<SetTexelEdit>(), kindOf<FillEdit>()};
}

} // namespace tb
