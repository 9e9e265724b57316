#include "measure/ComparisonBasis.h"

#include "document/Texture.h"
#include "io/Decoder.h"
#include "model/ValueRules.h"

#include <algorithm>

namespace tb {

std::optional<std::array<Tags, 2>> commonMeaning(std::array<Format, 2> formats, std::array<Tags, 2> tags,
                                                 ComparisonBasis basis)
{
    if (basis != ComparisonBasis::Meaning)
        return basis == ComparisonBasis::Scale ? std::optional(tags) : std::nullopt;
    const Format a = formats[0].decoded();
    const Format b = formats[1].decoded();
    if (tags[0].content == Content::Normal || tags[1].content == Content::Normal) {
        if (isUnsigned(a.encoding()) == isUnsigned(b.encoding()))
            return std::nullopt;
        return std::array{withContent(tags[0], Content::Normal, a), withContent(tags[1], Content::Normal, b)};
    }
    if (!tags[0].isColor() || !tags[1].isColor())
        return std::nullopt;

    const texel::Recolor between = makeConversion(a, tags[0], {b.encoding(), a.channels()}, tags[1]).recolor;
    const bool differInAlpha =
        tags[0].alpha > Alpha::Unknown && tags[1].alpha > Alpha::Unknown && tags[0].alpha != tags[1].alpha;
    const bool differInScale = texel::isInteger(a.encoding()) != texel::isInteger(b.encoding()) &&
                               a.asIntegers().encoding() != b.asIntegers().encoding();
    if (between.from == between.to && tags[0].primaries == tags[1].primaries && !differInAlpha && !differInScale)
        return std::nullopt;
    const bool differInPrimaries = tags[0].primaries != tags[1].primaries;
    for (Tags& each : tags) {
        each.transfer = between.from != between.to || differInPrimaries ? texel::Transfer{} : each.transfer;
        each.primaries = differInPrimaries ? kSrgbPrimaries : each.primaries;
        each.alpha = differInAlpha ? Alpha::Premultiplied : each.alpha;
    }
    return tags;
}

std::vector<ComparisonBasis> otherBases(const Texture& first, const Texture& second)
{
    const auto isGuessedLight = [](const Texture& each) {
        return each.tags.isGuessed && texel::isFloat(each.array->format().decoded().encoding());
    };
    const std::array formats{first.array->format(), second.array->format()};
    if ((!isGuessedLight(first) && !isGuessedLight(second)) ||
        !commonMeaning(formats, {first.tags, second.tags}, ComparisonBasis::Meaning))
        return {};
    if (std::ranges::any_of(formats, [](Format each) { return texel::isInteger(each.decoded().encoding()); }))
        return {ComparisonBasis::Scale, ComparisonBasis::Stored};
    return {ComparisonBasis::Stored};
}

std::vector<std::string> geometryMismatches(const Tags& first, const Tags& second)
{
    std::vector<std::string> mismatches;
    // An EXR file without windows of its own says that it fills its frame. Other files say nothing.
    const auto tells = [](const Tags& tags) { return tags.windows || tags.source.kind == "EXR"; };
    const auto place = [](const Tags& tags) {
        return tags.windows ? "lies " + windowsText(*tags.windows) : "fills its frame";
    };
    if (tells(first) && tells(second) && first.windows != second.windows)
        mismatches.push_back(fmt::format("The windows differ: A {}, and B {}.", place(first), place(second)));
    if (first.spacing && second.spacing && spacingText(*first.spacing, 3) != spacingText(*second.spacing, 3))
        mismatches.push_back(fmt::format("The spacings differ: {} against {}.", spacingText(*first.spacing, 3),
                                         spacingText(*second.spacing, 3)));
    return mismatches;
}

bool haveEqualSources(const Provenance& first, const Provenance& second)
{
    const Result<InputFile> a = InputFile::open(first.path);
    const Result<InputFile> b = InputFile::open(second.path);
    bool areEqual = a && b && a->size() == b->size() && first.omitted == second.omitted;
    for (size_t offset = 0; areEqual && offset < a->size(); offset += kStreamSlabBytes) {
        const size_t length = std::min(kStreamSlabBytes, a->size() - offset);
        const Result<HostBuffer> ofA = a->read(offset, length);
        const Result<HostBuffer> ofB = b->read(offset, length);
        areEqual = ofA && ofB && std::memcmp(ofA->data(), ofB->data(), length) == 0;
    }
    return areEqual;
}

} // namespace tb
