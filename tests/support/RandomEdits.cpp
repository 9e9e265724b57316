#include "support/RandomEdits.h"

#include "document/Change.h"
#include "edits/Clipboard.h"
#include "edits/EditKind.h"
#include "io/CubeLayout.h"
#include "model/DescriptorText.h"
#include "support/Must.h"

#include <numeric>

namespace tb::test {
namespace {

/// Makes up words that suit an array, going by a parameter's control and form.
class RandomWords {
public:
    RandomWords(const Descriptor& descriptor, std::mt19937& random) : m_descriptor(descriptor), m_random(random)
    {
        // So that regions may cut through blocks.
        m_descriptor.format = descriptor.format.decoded();
        m_region = randomRegion(m_descriptor, random);
    }

    const Region& region() const { return m_region; }

    /// False where it has no word for the parameter.
    bool fill(const EditParameter& parameter)
    {
        if (parameter.part != nullptr) {
            *parameter.part = part();
            return true;
        }
        if (!parameter.setting().empty() && below(3) != 0)
            return true;
        const std::string word = wordFor(parameter);
        if (!word.empty())
            must(parameter.read(word));
        return !word.empty() || !parameter.setting().empty();
    }

private:
    size_t below(size_t count) { return m_random() % count; }
    std::string oneOf(std::string_view words)
    {
        const std::vector<std::string> all = split(words, "|");
        return all[below(all.size())];
    }

    EditPart part()
    {
        const std::array parts{EditPart(), partOfImage(m_descriptor, m_region.z), partOfRegion(m_descriptor, m_region)};
        EditPart chosen = parts[below(parts.size())];
        if (below(6) == 0)
            chosen.level = chosen.rect || m_descriptor.shape() == Shape::ThreeD ? m_region.level : kEveryLevel;
        if (below(4) == 0)
            chosen.channels = 1 + below((1U << m_descriptor.format.channels()) - 1);
        return chosen;
    }

    std::string wordFor(const EditParameter& parameter)
    {
        using enum EditParameter::Control;
        switch (parameter.control) {
        case Count: return std::to_string(std::min(std::max<size_t>(parameter.least, 1) + below(3), parameter.most));
        case Layer:
        case Position: return std::to_string(below(layerCount(m_descriptor)));
        case Switch: return oneOf("yes|no");
        case Choice: return parameter.choices[below(parameter.choices.size())].word;
        default: break;
        }
        if (parameter.setting() == "channels")
            return oneOf("r|ga");
        const std::string form = parameter.form.substr(parameter.form.find('=') + 1);
        if (std::string word = wordOfArray(form); !word.empty())
            return word;
        static const std::map<std::string, std::string> words{
            {"FILE", ""},
            {"FILE[:CHANNEL]", "0|1"},
            {"AXIS", "x|y|1,2,3"},
            {"T", "0|0.5"},
            {"INPUT ...", ""},
            {"VALUE", "0|1"},
            {"TEXELS", "1|2.5|6"},
            {"COLUMNSxROWS", "1x1|2x1"},
            {"F", "+x|-y"},
            {"A:B", "0:2|1:"},
            {"FLAGS", "none|surface"},
            {"FACES", "-x,+x,+y:tx,-y:y,+z,-z"},
            {"SPACE", "linear|srgb|gamma1.8|bt709|pq|hlg"},
            {"NAME", "bt.2020|display-p3|0.7,0.3,0.2,0.7,0.1,0.05,0.31,0.33"},
            {"X,Y,Z", "2|0.1,100,250"},
            {"UNIT", "mm|\"light\" years"},
            {"X,Y:X,Y,W,H", "-1;100:0,0,640,480"}};
        if (form == "KIND")
            return oneOf(parameter.setting() == "alpha" ? "straight|premultiplied|premultiplied-codes" : "color");
        if (const auto found = words.find(form); found != words.end())
            return oneOf(found->second);
        return form.find('|') != std::string::npos ? oneOf(form) : oneOf("0|0.25|0.5|1");
    }

    std::string wordOfArray(const std::string& form)
    {
        const Region& r = m_region;
        if (form == "X,Y" || form == "X,Y ...")
            return texelPlaceText({r.x, r.y, 0});
        if (form == "X,Y,W,H")
            return countsText(
                std::array{r.x, r.y, r.size.width, isCube(m_descriptor.shape()) ? r.size.width : r.size.height});
        if (form == "DAB ...")
            return fmt::format("{0}.1,{1},{2}.5:{3},{4},{2}.5:{5}:{6},{0},{1},{2},{7},{8},1", r.x, r.y, r.z,
                               r.x + r.size.width, r.y + r.size.height, 1 + below(6), r.level, r.size.width,
                               r.size.height);
        if (form == "LETTERS")
            return std::array{"1", "gr", "", "bg0r"}[m_descriptor.format.channels() - 1];
        if (form == "W[xH[xD]]")
            return std::to_string(2 + 2 * below(8));
        if (form == "FORMAT")
            return std::string(legalFormats()[below(legalFormats().size())].name());
        if (form == "SHAPE")
            return std::string(shapeName(kShapes[below(kShapes.size())]));
        if (form == "LAYOUT")
            return std::string(layoutName(kCubeLayouts[below(kCubeLayouts.size())]));
        if (form != "A,B,C")
            return {};
        std::vector<size_t> order(layerCount(m_descriptor));
        std::iota(order.begin(), order.end(), size_t{0});
        std::shuffle(order.begin(), order.end(), m_random);
        return countsText(order);
    }

    Descriptor m_descriptor;
    std::mt19937& m_random;
    Region m_region;
};

/// Goes by way of the clipboard's snapshot, as the window does.
struct CopyAndPaste {
    Region from;
    Region to;

    std::string name() const { return "Copy and Paste"; }
    Result<void> apply(Change& change) const
    {
        const auto store = std::make_shared<SpillStore>(size_t{1} << 30, "");
        const Snapshot clip = TB_TRY(copyRegion(change.texture(), from, *store, change.device(), change.progress()));
        return PasteEdit{clip, to}.apply(change);
    }
};

} // namespace

Edit randomEdit(const Descriptor& descriptor, std::mt19937& random)
{
    RandomWords words(descriptor, random);
    if (random() % 20 == 0)
        return CopyAndPaste{words.region(), RandomWords(descriptor, random).region()};
    const auto group = random() % 3 == 0 ? EditInfo::Group::Structure : EditInfo::Group::Texels;
    while (true) {
        const EditKind& kind = editKinds()[random() % editKinds().size()];
        if (kind.info.group != group)
            continue;
        const EditDraft draft = kind.draft(kind.defaults);
        if (std::ranges::all_of(draft.parameters, [&](const EditParameter& each) { return words.fill(each); }))
            return draft.edit();
    }
}

Contents contentsOf(const Texture& texture, Device& device)
{
    Contents contents{texture.descriptor(), texture.tags, {}};
    for (size_t level = 0; level < contents.descriptor.levelCount(); ++level)
        contents.levels.push_back(readBytes(device, wholeLevel(*texture.array, level)));
    return contents;
}

} // namespace tb::test
