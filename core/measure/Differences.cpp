#include "measure/Differences.h"

#include "model/DescriptorText.h"

#include <algorithm>
#include <map>
#include <set>

namespace tb {
namespace {

/// One entry for each trait, so that those of two arrays can be set side by side.
std::vector<std::string> structuralTraits(const Descriptor& descriptor, const Tags& tags)
{
    const Extent size = descriptor.size();
    return {fmt::format("the shape {}", shapeName(descriptor.shape())),
            fmt::format("the size {}x{}", size.width, size.height),
            counted(layerCount(descriptor), layerNoun(descriptor.shape())),
            counted(descriptor.levelCount(), "mip level"),
            "the format " + descriptor.format.name(),
            tags.isColor() ? transferName(tags.transfer) + " color" : std::string(contentName(tags.content)),
            tags.isPremultiplied() ? "premultiplied alpha" : "no premultiplied alpha"};
}

} // namespace

std::vector<DifferingPart> differingParts(const Descriptor& first, const Comparison& comparison)
{
    std::map<size_t, size_t> levels = comparison.differingImages;
    for (const size_t image : comparison.absentImages)
        levels[image] = 0;
    std::vector<DifferingPart> parts;
    for (auto entry = levels.begin(); entry != levels.end();) {
        DifferingPart part{imageName(first, entry->first), entry->first, entry->second};
        const auto nextCube = levels.lower_bound(part.image + kFaces);
        part.isWholeCube = first.shape() == Shape::CubemapLayered && part.image % kFaces == 0 &&
                           std::cmp_equal(std::distance(entry, nextCube), kFaces);
        if (part.isWholeCube)
            part.name = fmt::format("cube {}", part.image / kFaces);
        for (const auto end = part.isWholeCube ? nextCube : std::next(entry); entry != end; ++entry)
            part.level = std::min(part.level, entry->second);
        if (part.level > 0)
            part.name += fmt::format(", mip {}", part.level);
        if (std::ranges::binary_search(comparison.absentImages, part.image))
            part.name += " (not in B)";
        part.name = capitalized(part.name);
        parts.push_back(std::move(part));
    }
    return parts;
}

std::string partsSummary(const Descriptor& first, const std::vector<DifferingPart>& parts)
{
    if (parts.size() == 1)
        return parts.front().name + (parts.front().name.ends_with(')') ? "" : " differs");
    if (first.shape() == Shape::Cubemap)
        return fmt::format("{} of {} faces differ", parts.size(), kFaces);
    std::set<size_t> layers;
    for (const DifferingPart& part : parts)
        layers.insert(isCube(first.shape()) ? part.image / kFaces : part.image);
    if (layers.size() == 1)
        return fmt::format("{} faces of cube {} differ", parts.size(), *layers.begin());
    return fmt::format("{} of {} differ", layers.size(), counted(layerCount(first), layerNoun(first.shape())));
}

std::string structureDifferences(const Descriptor& first, const Tags& firstTags, const Descriptor& second,
                                 const Tags& secondTags)
{
    const std::vector<std::string> a = structuralTraits(first, firstTags);
    const std::vector<std::string> b = structuralTraits(second, secondTags);
    std::vector<std::string> ofFirst;
    std::vector<std::string> ofSecond;
    for (size_t trait = 0; trait < a.size(); ++trait) {
        if (a[trait] != b[trait]) {
            ofFirst.push_back(a[trait]);
            ofSecond.push_back(b[trait]);
        }
    }
    return ofFirst.empty() ? "" : fmt::format("A has {}; B has {}.", joinAsSentence(ofFirst), joinAsSentence(ofSecond));
}

} // namespace tb
