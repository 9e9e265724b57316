#include "base/Checked.h"
#include "edits/EditList.h"
#include "edits/Redefine.h"
#include "edits/TexelWriting.h"

#include <algorithm>

namespace tb {
namespace {

struct PatternEdit {
    size_t pattern = 0;  ///< A texel::PatternKind.
    size_t cellSize = 8; ///< Of the checker, in texels of level 0.
    size_t seed = 1;     ///< Of the noise.
    EditPart part;

    static constexpr EditInfo kInfo{
        .step = "pattern", .title = "Test Pattern", .help = "Fills with a pattern.", .action = "pattern"};

    texel::PatternKind kind() const { return static_cast<texel::PatternKind>(pattern); }

    EditParameters parameters()
    {
        return {choiceParameter("{}", "Pattern", pattern,
                                {{"checker", "Checker"},
                                 {"gradient", "Gradient"},
                                 {"coordinates", "Coordinates"},
                                 {"faces", "Labelled faces"},
                                 {"mips", "A color for each mip"},
                                 {"noise", "Noise"},
                                 {"brdf", "Split-sum BRDF table"}}),
                countParameter("size=TEXELS", "Square size", cellSize, 1), countParameter("seed=N", "Seed", seed),
                partParameter(part)};
    }

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        constexpr std::array kRemarks{
            "Black and white squares, which shift by one from image to image.",
            "Red rises with x, green with y, and blue with the slice, layer or face.",
            "Each texel stores its own x, y and z; with one channel, its index in memory order.",
            "The name of each face over its directions as colors, without seams.",
            "Red, orange, yellow, green, cyan, blue, magenta and white, from level 0 on.",
            "Uniform from black to white, and the same for the same seed.",
            "Red scales F0 and green is added. The cosine of the view rises with x, and the roughness with y."};
        EditPreview result{kRemarks[pattern]};
        if (kind() != texel::PatternKind::Checker)
            result.unused.emplace_back("Square size");
        if (kind() != texel::PatternKind::Noise)
            result.unused.emplace_back("Seed");
        if (const std::optional<Redefinition> table = TB_TRY(asData(subject.descriptor, subject.tags)))
            result.descriptor = TB_TRY(table->preview(subject)).descriptor;
        return result;
    }

    /// Set for a table that fills an array of color, which a save would give a curve.
    Result<std::optional<Redefinition>> asData(const Descriptor& descriptor, const Tags& tags) const
    {
        const Format format = descriptor.format;
        const EditTarget target = TB_TRY(findTarget(descriptor, part));
        if (kind() != texel::PatternKind::Brdf || !tags.isColor() || target.regions != wholeArray(descriptor))
            return std::nullopt;
        return Redefinition{.format = format.row().srgb ? std::optional(Format(format.encoding(), 4)) : std::nullopt,
                            .tags = withContent(tags, Content::Data, format)};
    }

    Result<void> apply(Change& change) const
    {
        const std::optional<Redefinition> table = TB_TRY(asData(change.descriptor(), change.texture().tags));
        return table ? redefineAndWrite(change, *table, std::bind_front(&PatternEdit::draw, this)) : draw(change);
    }

    Result<void> draw(Change& change) const
    {
        const Descriptor& descriptor = change.descriptor();
        const EditTarget target = TB_TRY(findTarget(descriptor, part));
        const Format format = descriptor.format.decoded();
        texel::Conversion conversion = makeConversion({Encoding::F32, 4}, format, {.normalize = true});
        if (kind() == texel::PatternKind::Coordinates)
            conversion.fromUnit = {{1, 1, 1, 1}};
        return runOnTarget(change, target, [&](const Region& piece) {
            return texel::Pattern{kind(),
                                  conversion,
                                  change.texture().tags.colorChannels(format),
                                  forKernels({piece.x, piece.y, piece.z}),
                                  forKernels(descriptor.levelExtent(piece.level)),
                                  static_cast<int>(piece.level),
                                  static_cast<int>(std::clamp<size_t>(cellSize >> piece.level, 1, kGiB)),
                                  static_cast<std::uint32_t>(seed),
                                  target.channels};
        });
    }
};

} // namespace

std::vector<EditKind> patternEdits()
{
    return {kindOf<PatternEdit>()};
}

} // namespace tb
