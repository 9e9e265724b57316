#include "io/codecs/ExrLayers.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>

#include <algorithm>
#include <map>

namespace tb {
namespace {

/// The channels under one prefix: full names by their last part in lower case.
using ExrGroup = std::map<std::string, std::string>;

/// Moves the channels that make up a color or a vector out of the group. Empty if there is none.
std::vector<std::string> takeExrChannels(ExrGroup& group, ExrLayer& layer)
{
    const auto has = [&](const char* name) { return group.contains(name); };
    const bool isLowerCase = group.begin()->second.ends_with(group.begin()->first);
    const auto take = [&](std::initializer_list<const char*> names) {
        std::vector<std::string> taken;
        for (const char* name : names) {
            const auto node = group.extract(name);
            taken.push_back(node ? node.mapped() : layer.prefix + (isLowerCase ? name : capitalized(name)));
        }
        return taken;
    };
    layer.isColor = true;
    if (has("b") ? has("r") || has("g") : has("r") && has("g") && has("a"))
        return take({"r", "g", "b", "a"});
    if (has("red") && has("green") && has("blue"))
        return take({"red", "green", "blue", "alpha"});
    layer.lumaChroma = has("y") && has("ry") && has("by");
    if (layer.lumaChroma)
        return take({"y", "ry", "by", "a"});
    layer.isColor = has("y") && !has("x") && !(has("u") && has("v")) && !(has("r") && has("g"));
    if (has("x") && has("y"))
        return has("z") ? take({"x", "y", "z", "w"}) : take({"x", "y"});
    if (has("u") && has("v"))
        return has("w") ? take({"u", "v", "w", "a"}) : take({"u", "v"});
    if (has("r") && has("g"))
        return take({"r", "g"});
    layer.grayAlpha = has("y") && has("a");
    if (has("y"))
        return layer.grayAlpha ? take({"y", "a"}) : take({"y"});
    // One channel of any name, with alpha.
    layer.grayAlpha = has("a") && group.size() == 2;
    if (layer.grayAlpha) {
        const std::string other = (group.begin()->first == "a" ? group.rbegin()->first : group.begin()->first);
        return take({other.c_str(), "a"});
    }
    return {};
}

Format exrLayerFormat(const Imf::ChannelList& list, const ExrLayer& layer)
{
    const auto allAre = [&](Imf::PixelType type) {
        return std::ranges::all_of(layer.channels, [&](const std::string& name) {
            const Imf::Channel* channel = list.findChannel(name);
            return channel == nullptr || channel->type == type;
        });
    };
    const auto count = static_cast<int>(layer.channels.size());
    if (allAre(Imf::HALF) || layer.lumaChroma)
        return {Encoding::F16, count};
    return {allAre(Imf::UINT) ? Encoding::U32 : Encoding::F32, count};
}

void addExrPartLayers(const Imf::Header& header, int part, std::string_view partName, std::vector<ExrLayer>& layers)
{
    std::map<std::string, ExrGroup> groups;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const std::string name = channel.name();
        const size_t afterDot = name.rfind('.') + 1;
        groups[name.substr(0, afterDot)][toLower(name.substr(afterDot))] = name;
    }
    const auto add = [&](ExrLayer layer) {
        if (!layer.name.starts_with(partName))
            layer.name = fmt::format("{}{}{}", partName, layer.name.empty() ? "" : ".", layer.name);
        layer.format = exrLayerFormat(header.channels(), layer);
        layers.push_back(std::move(layer));
    };
    for (auto& [prefix, group] : groups) {
        ExrLayer layer{prefix.substr(0, prefix.rfind('.')), part, prefix};
        layer.channels = takeExrChannels(group, layer);
        if (!layer.channels.empty())
            add(std::move(layer));
        for (const auto& [last, name] : group)
            add({name, part, prefix, {name}});
    }
}

} // namespace

Result<ExrLayer> pickExrChannels(const Imf::Header& header, const ExrLayer& within,
                                 const std::vector<std::string>& picks)
{
    std::vector<std::string> all;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        all.emplace_back(channel.name());
    ExrLayer layer{within.name, within.part, within.prefix};
    for (const std::string& pick : picks) {
        const size_t number = parseUnsigned(pick).value_or(within.channels.size());
        auto found = all.end();
        for (const std::string& name :
             {within.prefix + pick, pick, number < within.channels.size() ? within.channels[number] : pick}) {
            found = found != all.end() ? found : std::ranges::find(all, name);
            found = found != all.end() ? found : std::ranges::find(all, toLower(name), toLower);
        }
        if (found == all.end())
            return fail(ErrorKind::BadArgument, "It has no channel \"{}\". Its channels are {}.", pick,
                        joinAsSentence(all, 40));
        if (std::ranges::count(layer.channels, *found) > 0 || layer.channels.size() == 4)
            return fail(ErrorKind::BadArgument, "Pick up to 4 channels, each once.");
        layer.channels.push_back(*found);
    }
    // A name that no file has: the fourth channel is filled in.
    if (layer.channels.size() == 3)
        layer.channels.emplace_back(" ");
    layer.isColor =
        within.isColor && layer.channels.size() == 4 &&
        std::is_permutation(layer.channels.begin(), layer.channels.begin() + 3, within.channels.begin(),
                            within.channels.begin() + std::min<std::ptrdiff_t>(3, std::ssize(within.channels)));
    layer.format = exrLayerFormat(header.channels(), layer);
    return layer;
}

std::vector<ExrLayer> findExrLayers(const Imf::MultiPartInputFile& file)
{
    std::vector<ExrLayer> layers;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (!header.hasType() || !Imf::isDeepData(header.type()))
            addExrPartLayers(header, part, file.parts() > 1 && header.hasName() ? header.name() : "", layers);
    }
    // Blender calls its picture "Combined", and has no channels without a prefix.
    std::ranges::stable_sort(layers, {}, [](const ExrLayer& layer) {
        return std::tuple(!layer.name.empty(), !layer.name.ends_with("Combined"), layer.channels.size() < 4);
    });
    return layers;
}

} // namespace tb
