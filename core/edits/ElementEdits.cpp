#include "edits/ElementEdits.h"

#include "base/NumberText.h"
#include "edits/TexelWriting.h"

namespace tb {

Result<ChannelNumbers> parseExactly(const Change& change, unsigned channels, std::string_view text, double neutral)
{
    const texel::Double4 rounded =
        TB_TRY(parsePerChannel(change.array().format(), change.texture().tags, channels, text, neutral));
    const std::vector<std::string> words =
        TB_TRY(splitNumbers(text, static_cast<size_t>(change.array().format().channels())));
    ChannelNumbers numbers{};
    for (size_t c = 0; c < numbers.size(); ++c) {
        const Number exact = TB_TRY(parseNumber(words[c % words.size()]));
        numbers[c] = static_cast<double>(exact) == rounded[static_cast<int>(c)] ? exact : rounded[static_cast<int>(c)];
    }
    return numbers;
}

Result<void> updateTarget(Change& change, const EditTarget& target, const std::function<Number(Number, int)>& update)
{
    return updateElements(change, target.regions, [&](Number value, int channel) {
        return (target.channels >> channel & 1U) != 0 ? update(value, channel) : value;
    });
}

} // namespace tb
