#include "model/PublishedProfiles.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "model/Profile.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <regex>

namespace tb {
namespace {

struct Card {
    std::string_view name;
    size_t gibibytes = 0; ///< As advertised; 0 where sources differ.
    size_t orGibibytes = 0;
};

struct Capability {
    int number; ///< 86 for 8.6.
    std::vector<Card> cards;
};

const std::vector<Capability>& capabilities()
{
    // clang-format off
    static const std::vector<Capability> table{
        {50, {{"GTX 750 Ti", 2, 4}}},
        {52, {{"GTX 960", 2, 4}, {"GTX 970", 4}, {"GTX 980", 4}, {"GTX 980 Ti", 6}}},
        {53, {}},
        {60, {{"P100", 12, 16}}},
        {61, {{"GTX 1050", 2, 3}, {"GTX 1050 Ti", 4}, {"GTX 1060", 3, 6}, {"GTX 1070", 8}, {"GTX 1070 Ti", 8},
              {"GTX 1080", 8}, {"GTX 1080 Ti", 11}, {"Titan Xp", 12}, {"P4", 8}, {"P40", 24}}},
        {62, {}},
        {70, {{"Titan V", 12}, {"V100", 16, 32}}},
        {72, {}},
        {75, {{"GTX 1650", 4}, {"GTX 1660", 6}, {"GTX 1660 Super", 6}, {"GTX 1660 Ti", 6}, {"RTX 2060", 6, 12},
              {"RTX 2060 Super", 8}, {"RTX 2070", 8}, {"RTX 2070 Super", 8}, {"RTX 2080", 8}, {"RTX 2080 Super", 8},
              {"RTX 2080 Ti", 11}, {"Titan RTX", 24}, {"T4", 16}}},
        {80, {{"A30", 24}, {"A100", 40, 80}}},
        {86, {{"RTX 3050", 6, 8}, {"RTX 3060", 8, 12}, {"RTX 3060 Ti", 8}, {"RTX 3070", 8}, {"RTX 3070 Ti", 8},
              {"RTX 3080", 10, 12}, {"RTX 3080 Ti", 12}, {"RTX 3090", 24}, {"RTX 3090 Ti", 24}, {"RTX A4000", 16},
              {"RTX A5000", 24}, {"RTX A6000", 48}, {"A10", 24}, {"A10G", 24}, {"A40", 48}}},
        {87, {}},
        {89, {{"RTX 4060", 8}, {"RTX 4060 Ti", 8, 16}, {"RTX 4070", 12}, {"RTX 4070 Super", 12}, {"RTX 4070 Ti", 12},
              {"RTX 4070 Ti Super", 16}, {"RTX 4080", 16}, {"RTX 4080 Super", 16}, {"RTX 4090", 24},
              {"RTX 6000 Ada", 48}, {"L4", 24}, {"L40", 48}, {"L40S", 48}}},
        {90, {{"H200", 141}}},
        {100, {{"B200"}}},
        {110, {}},
        {120, {{"RTX 5060", 8}, {"RTX 5060 Ti", 8, 16}, {"RTX 5070", 12}, {"RTX 5070 Ti", 16}, {"RTX 5080", 16},
               {"RTX 5090", 32}, {"RTX PRO 6000", 96}}},
    };
    // clang-format on
    return table;
}

constexpr std::string_view kCapabilityTitle = "Compute capability ";

std::string capabilityText(int number)
{
    return fmt::format("{}.{}", number / 10, number % 10);
}

Limits publishedLimits(int capability, std::string name, size_t gibibytes)
{
    Limits limits{.name = std::move(name), .totalMemory = gibibytes * kGiB, .isPublished = true};
    limits.attributes = {{"COMPUTE_CAPABILITY_MAJOR", capability / 10}, {"COMPUTE_CAPABILITY_MINOR", capability % 10}};
    using Sizes = std::initializer_list<std::pair<const char*, std::int64_t>>;
    const auto set = [&](std::initializer_list<const char*> kinds, const char* family, Sizes sizes) {
        for (const char* kind : kinds) {
            for (const auto& [axis, largest] : sizes)
                limits.attributes[fmt::format("MAXIMUM_{}{}_{}", kind, family, axis)] = largest;
        }
    };
    const bool isMaxwell = capability < 60;
    const std::int64_t wide = isMaxwell ? 65536 : 131072;
    const std::int64_t side = isMaxwell ? 16384 : 32768;
    const std::int64_t volume = isMaxwell ? 4096 : 16384;
    const bool hasShortLinear = isMaxwell || capability == 61 || capability == 62 || capability == 72;
    const auto both = {"TEXTURE", "SURFACE"};
    set({"TEXTURE"}, "1D", {{"WIDTH", wide}, {"LINEAR_WIDTH", hasShortLinear ? 1 << 27 : 1 << 28}});
    set({"SURFACE"}, "1D", {{"WIDTH", side}});
    set(both, "1D_LAYERED", {{"WIDTH", side}, {"LAYERS", 2048}});
    set(both, "2D", {{"WIDTH", wide}, {"HEIGHT", 65536}});
    set({"TEXTURE"}, "2D_LINEAR", {{"WIDTH", wide}, {"HEIGHT", isMaxwell ? 65536 : 65000}});
    set({"TEXTURE"}, "2D_GATHER", {{"WIDTH", side}, {"HEIGHT", side}});
    // For surfaces, later editions of the guide misprint the layers as 1048. Earlier ones and the H100 have 2048.
    set(both, "2D_LAYERED", {{"WIDTH", side}, {"HEIGHT", side}, {"LAYERS", 2048}});
    set(both, "3D", {{"WIDTH", volume}, {"HEIGHT", volume}, {"DEPTH", volume}});
    set(both, "CUBEMAP", {{"WIDTH", side}, {"LAYERED_WIDTH", side}, {"LAYERED_LAYERS", 2046}});
    return limits;
}

Limits cardLimits(int capability, const Card& card, size_t gibibytes)
{
    const bool namesMemory = card.orGibibytes > 0 && gibibytes > 0;
    return publishedLimits(
        capability, namesMemory ? fmt::format("{} {}GB", card.name, gibibytes) : std::string(card.name), gibibytes);
}

Limits capabilityLimits(int capability)
{
    return publishedLimits(capability, fmt::format("{}{}", kCapabilityTitle, capabilityText(capability)), 0);
}

/// What tells one card from another: "4090" for "NVIDIA GeForce RTX 4090".
std::string cardKey(const std::string& lowerName)
{
    static const std::regex kFiller("nvidia|geforce|tesla|[gr]tx|generation|sxm\\d?|pcie|hbm\\de?|[ _.-]");
    const std::string key = std::regex_replace(lowerName, kFiller, "");
    // The Titan RTX is not the GTX Titan.
    return key == "titan" && lowerName.find("rtx") != std::string::npos ? "titanrtx" : key;
}

} // namespace

const std::vector<Limits>& publishedProfiles()
{
    static const std::vector<Limits> all = [] {
        std::vector<Limits> list;
        for (const auto& [number, cards] : capabilities()) {
            for (const Card& card : cards) {
                list.push_back(cardLimits(number, card, card.gibibytes));
                if (card.orGibibytes > 0)
                    list.push_back(cardLimits(number, card, card.orGibibytes));
            }
        }
        for (const Capability& capability : capabilities())
            list.push_back(capabilityLimits(capability.number));
        return list;
    }();
    return all;
}

bool isCard(const Limits& published)
{
    return !published.name.starts_with(kCapabilityTitle);
}

std::optional<Limits> findBuiltInProfile(std::string_view name)
{
    static const std::regex kCapability(R"((sm|cc|compute|compute capability)?[ _-]?(\d\d?)[._]?(\d)[af]?)");
    const std::string typed = toLower(trimmed(name));
    std::smatch match;
    const bool mayBeCapability = std::regex_match(typed, match, kCapability);
    const std::string key = cardKey(typed);
    if (key == "h100" || key == "h10080gb")
        return h100Profile();
    for (const auto& [number, cards] : capabilities()) {
        if (mayBeCapability && match.str(2) + match.str(3) == std::to_string(number))
            return capabilityLimits(number);
        for (const Card& card : cards) {
            const std::string own = cardKey(toLower(card.name));
            if (key == own)
                return cardLimits(number, card, card.orGibibytes > 0 ? 0 : card.gibibytes);
            for (const size_t gibibytes : {card.gibibytes, card.orGibibytes}) {
                if (gibibytes > 0 && key == fmt::format("{}{}gb", own, gibibytes))
                    return cardLimits(number, card, gibibytes);
            }
        }
    }
    return std::nullopt;
}

std::string builtInProfilesText()
{
    std::string text = "Recorded: H100. Published, by compute capability:";
    for (const auto& [number, cards] : capabilities()) {
        text += fmt::format("\n{:>6}", capabilityText(number));
        for (const Card& card : cards) {
            text += fmt::format("{}{}", &card == cards.data() ? "  " : ", ", card.name);
            if (card.orGibibytes > 0)
                text += fmt::format(" ({}GB or {}GB)", card.gibibytes, card.orGibibytes);
        }
    }
    return text;
}

std::vector<std::string> attributesNotKnown(const Limits& limits)
{
    std::vector<std::string> names{"DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED",
                                   "MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH",
                                   "MAXIMUM_TEXTURE2D_LINEAR_PITCH",
                                   "MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT",
                                   "MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH",
                                   "MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE",
                                   "MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE",
                                   "MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE",
                                   "SPARSE_CUDA_ARRAY_SUPPORTED",
                                   "TEXTURE_ALIGNMENT",
                                   "TEXTURE_PITCH_ALIGNMENT"};
    std::erase_if(names, [&](const std::string& name) { return limits.knows(name); });
    return names;
}

} // namespace tb
