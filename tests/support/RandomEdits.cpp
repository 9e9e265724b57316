#include "support/RandomEdits.h"

#include "edits/Clipboard.h"
#include "edits/Redefine.h"
#include "edits/StructureEdits.h"
#include "edits/TexelEdits.h"
#include "view/ViewSettings.h"

namespace tb::test {
namespace {

/// It may cut through blocks.
Region anyRegion(Descriptor descriptor, std::mt19937& random)
{
    descriptor.format = descriptor.format.decoded();
    return randomRegion(descriptor, random);
}

Edit randomTexelEdit(const Descriptor& descriptor, std::mt19937& random)
{
    const Region region = anyRegion(descriptor, random);
    const Regions regions = random() % 4 == 0 ? wholeArray(descriptor) : Regions{region};
    const auto bits = random();
    const std::string value = std::to_string(bits & 1U);
    const auto at = [&](size_t x, size_t y) {
        return texel::Float3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(region.z) + 0.5F};
    };
    switch (random() % 8) {
    case 0: return fillEdit(regions, value);
    case 1:
        return paintEdit(
            {{wholeImages(descriptor, region.level, region.z), at(region.x, region.y),
              at(region.x + region.size.width, region.y + region.size.height), static_cast<float>(1 + bits % 6)}},
            value);
    case 2: return orientEdit(regions, {(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0});
    case 3: return swizzleEdit(regions, std::array{"1", "gr", "", "bg0r"}[descriptor.format.decoded().channels() - 1]);
    case 4: return scaleBiasEdit(regions, "0.5", "0.25");
    case 5: return replaceNanEdit(regions, value, true);
    case 6: return patternEdit(regions, {static_cast<texel::PatternKind>(bits % kPatternNames.size()), 3, bits});
    default:
        return {"Paste", [region, place = anyRegion(descriptor, random)](Change& change) -> Result<void> {
                    const auto store = std::make_shared<SpillStore>(size_t{1} << 30, "");
                    Snapshot clip =
                        TB_TRY(copyRegion(change.texture(), region, *store, change.device(), change.progress()));
                    return pasteEdit(std::move(clip), place).apply(change);
                }};
    }
}

Edit randomTagsEdit(std::mt19937& random)
{
    Tags tags{static_cast<Content>(random() % 2 == 0 ? 0 : random() % kContentNames.size())};
    if (tags.isColor()) {
        tags.transfer.space = static_cast<ColorSpace>(random() % kColorSpaceNames.size());
        tags.transfer.gamma = tags.transfer.space == ColorSpace::Gamma ? 1.8F : 1;
        tags.alpha = static_cast<Alpha>(random() % kAlphaNames.size());
        tags.primaries = namedPrimaries()[random() % namedPrimaries().size()].primaries;
    }
    return redefineEdit({.tags = tags, .convertsValues = tags.isColor()});
}

Edit randomStructureEdit(const Descriptor& descriptor, std::mt19937& random)
{
    const size_t layer = random() % layerCount(descriptor);
    const size_t other = random() % layerCount(descriptor);
    const size_t side = 2 + 2 * (random() % 8);
    switch (random() % 11) {
    case 0: return insertLayersEdit(layer, 1, other > 0 ? std::optional(other) : std::nullopt);
    case 1: return deleteLayersEdit(layer, 1);
    case 2: return moveLayerEdit(layer, other);
    case 3: return swapFacesEdit(layer, side % kFaces, 1);
    case 4: return cropEdit({0, 2, 0, 0, {side, std::min(side, descriptor.size().height), 1}});
    case 5: return resizeEdit({side, side, 3});
    case 6: return redefineEdit({.format = legalFormats()[random() % legalFormats().size()]});
    case 7: return redefineEdit({.shape = kShapes[random() % kShapes.size()]});
    case 8:
    case 9: return randomTagsEdit(random);
    default: return generateMipsEdit(random() % 2 == 0 ? MipFilter::Box : MipFilter::Kaiser);
    }
}

} // namespace

Edit randomEdit(const Descriptor& descriptor, std::mt19937& random)
{
    return random() % 3 == 0 ? randomStructureEdit(descriptor, random) : randomTexelEdit(descriptor, random);
}

Contents contentsOf(const Texture& texture, Device& device)
{
    Contents contents{texture.descriptor(), texture.tags, {}};
    for (size_t level = 0; level < contents.descriptor.levelCount(); ++level)
        contents.levels.push_back(readBytes(device, wholeLevel(*texture.array, level)));
    return contents;
}

} // namespace tb::test
