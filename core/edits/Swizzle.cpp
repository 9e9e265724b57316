#include "edits/EditList.h"
#include "edits/TexelWriting.h"

namespace tb {
namespace {

Result<texel::ChannelMap> parseSwizzle(Format format, std::string_view letters)
{
    const auto channels = static_cast<size_t>(format.channels());
    if (letters.size() != channels)
        return fail(ErrorKind::BadArgument, "{} has {}, so a swizzle has as many letters; you gave \"{}\".",
                    format.name(), counted(channels, "channel"), letters);
    texel::ChannelMap map{};
    for (size_t c = 0; c < channels; ++c) {
        // The second of two channels may be alpha.
        const char letter = channels == 2 && toLower(letters)[c] == 'a' ? 'g' : toLower(letters)[c];
        const size_t index = std::min(std::string_view("rgba01").find(letter), std::string_view("xyzw").find(letter));
        if (index == std::string_view::npos || (index < 4 && index >= channels))
            return fail(ErrorKind::BadArgument, "A swizzle of {} takes the letters \"{}\", 0 and 1; you gave \"{}\".",
                        format.name(), std::string_view("rgba", channels), letters);
        map[static_cast<int>(c)] = static_cast<int>(index);
    }
    return map;
}

struct SwizzleEdit {
    std::string letters = "bgra";
    EditPart part;

    static constexpr bool kOnlyMoves = true;
    static constexpr EditInfo kInfo{
        .step = "swizzle",
        .title = "Swizzle",
        .help = "For each channel, the one that it takes: r, g, b or a; or 0, or 1 for full intensity.",
        .action = "swizzle"};

    EditParameters parameters()
    {
        EditParameter whole = partParameter(part);
        whole.sparesHiddenChannels = false;
        return {textParameter("LETTERS", "Channels", letters), whole};
    }

    void suggest(const Descriptor& descriptor, const EditCursor& /*cursor*/)
    {
        if (const int channels = descriptor.format.decoded().channels(); channels < 4)
            letters = channels == 2 ? "gr" : "r";
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        TB_TRY(parseSwizzle(subject.descriptor.format.decoded(), letters));
        return {};
    }

    Result<void> apply(Change& change) const
    {
        const EditTarget target = TB_TRY(findTarget(change.descriptor(), part));
        const Format format = change.array().format().decoded();
        const texel::ChannelMap map = TB_TRY(parseSwizzle(format, letters));
        return convertTarget(change, target, makeConversion(format, format, {.channels = map}));
    }
};

} // namespace

std::vector<EditKind> swizzleEdits()
{
    return {kindOf<SwizzleEdit>()};
}

} // namespace tb
