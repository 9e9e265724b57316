#include "app/cli/EditSteps.h"

#include "app/cli/ArrayOptions.h"
#include "base/NumberText.h"
#include "edits/Clipboard.h"
#include "edits/Redefine.h"
#include "edits/StructureEdits.h"
#include "edits/TexelEdits.h"
#include "import/Import.h"
#include "import/ImportMeaning.h"
#include "measure/Seams.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

#include <iomanip>
#include <sstream>

namespace tb::cli {
namespace {

/// A step's words, and the array that it meets.
struct Step {
    std::vector<std::string> values;
    Arguments settings;
    Descriptor descriptor;
    Tags tags;

    template <class Parse>
    auto setting(const std::string& name, const Parse& parse, const std::string& fallback) const
    {
        return parse(settings.text(name, fallback));
    }

    Result<bool> isOn(const std::string& name) const
    {
        return parseChoice(settings.text(name, "no"), std::array{"no", "yes"}).map([](size_t choice) {
            return choice == 1;
        });
    }

    Result<size_t> count(size_t index, const std::string& fallback = {}) const
    {
        return parseCount(index < values.size() ? values[index] : fallback);
    }

    /// What level=, layer=, face= and rect= name: the whole array without any, else a part of one level.
    Result<Regions> regions() const
    {
        ArrayPart part;
        TB_TRY(settings.read("level", part.level, parseCount));
        TB_TRY(settings.read("layer", part.layer, parseCount));
        TB_TRY(settings.read("face", part.face, parseFace));
        if (!part.level && !part.layer && !part.face && !settings.has("rect"))
            return wholeArray(descriptor);
        Region region = TB_TRY(pickImages(descriptor, part)).region;
        TB_TRY(settings.read("rect", region, std::bind_front(withRectangle, descriptor, region)));
        return Regions{region};
    }

    Result<Region> texelAt(const std::string& text) const
    {
        return withTexel(descriptor, TB_TRY(regions()).front(), text);
    }
};

Result<Edit> setStep(const Step& step)
{
    return step.texelAt(step.values[0]).map([&](const Region& one) {
        return fillEdit({one}, step.values[1], "Set Texel");
    });
}

Result<Edit> paintStep(const Step& step)
{
    const auto diameter = static_cast<float>(TB_TRY(step.setting("size", parseFinite, "1")));
    if (diameter < 1 || diameter > 65536)
        return fail(ErrorKind::BadArgument, "A brush is 1 to 65536 texels wide; you asked for {}.", diameter);
    std::vector<Dab> dabs;
    for (size_t index = 1; index < step.values.size(); ++index) {
        const Region one = TB_TRY(step.texelAt(step.values[index]));
        const texel::Float3 center{static_cast<float>(one.x) + 0.5F, static_cast<float>(one.y) + 0.5F,
                                   static_cast<float>(one.z) + 0.5F};
        dabs.push_back(
            {wholeImages(step.descriptor, one.level, one.z), dabs.empty() ? center : dabs.back().to, center, diameter});
    }
    return paintEdit(dabs, step.values[0]);
}

Result<Edit> pasteStep(const Step& step)
{
    const Region place = TB_TRY(step.texelAt(step.settings.text("at", "0,0")));
    return Edit{"Paste", [place, path = step.values[0]](Change& change) -> Result<void> {
                    const ImportRequest request{.inputs = {path}, .keepValues = change.rules().keepValues};
                    const LoadedArray source = TB_TRY(loadArray(request, change.device(), change.progress()));
                    change.notes() = source.notes;
                    return pasteInto(change, source.texture, place);
                }};
}

Result<Edit> copyStep(const Step& step)
{
    const Region from = TB_TRY(step.regions()).front();
    Step destination{{}, {}, step.descriptor};
    for (const std::string name : {"level", "layer", "face"}) {
        if (step.settings.has("to-" + name) || step.settings.has(name))
            destination.settings.add(name, {step.settings.text("to-" + name, step.settings.text(name))});
    }
    const Region place = TB_TRY(destination.texelAt(step.settings.text("at", fmt::format("{},{}", from.x, from.y))));
    return Edit{"Copy", [from, place](Change& change) -> Result<void> {
                    const Snapshot clip = TB_TRY(copyRegion(change.texture(), from, *SpillStore::forThisMachine(),
                                                            change.device(), change.progress()));
                    return pasteEdit(clip, place).apply(change);
                }};
}

Result<Edit> orientStep(const Step& step, std::span<const char* const> names,
                        std::span<const texel::Orientation> orientations)
{
    const size_t choice = TB_TRY(parseChoice(step.values[0], names));
    return step.regions().map([&](const Regions& regions) { return orientEdit(regions, orientations[choice]); });
}

Result<Edit> flipStep(const Step& step)
{
    return orientStep(step, std::array{"x", "y"},
                      std::array{texel::Orientation().mirrored(), texel::Orientation().upsideDown()});
}

Result<Edit> rotateStep(const Step& step)
{
    constexpr texel::Orientation kQuarter = texel::Orientation().turned();
    constexpr texel::Orientation kBack = kQuarter.turned().turned();
    return orientStep(step, std::array{"90", "180", "270", "-90"},
                      std::array{kQuarter, texel::kHalfTurn, kBack, kBack});
}

Result<Edit> patternStep(const Step& step)
{
    PatternChoice pattern{TB_TRY(parsePattern(step.values[0]))};
    TB_TRY(step.settings.read("size", pattern.cellSize, parseCount));
    if (pattern.cellSize == 0)
        return fail(ErrorKind::BadArgument, "The squares' size must be at least 1.");
    TB_TRY(step.settings.read("seed", pattern.seed, parseCount));
    return step.regions().map([&](const Regions& regions) { return patternEdit(regions, pattern); });
}

Result<Edit> replaceNanStep(const Step& step)
{
    const bool infinities = TB_TRY(step.isOn("inf"));
    return step.regions().map(
        [&](const Regions& regions) { return replaceNanEdit(regions, step.values[0], infinities); });
}

Result<Edit> insertStep(const Step& step)
{
    std::optional<size_t> copyOf;
    TB_TRY(step.settings.read("copy", copyOf, parseCount));
    const size_t at = TB_TRY(step.count(0));
    return step.count(1, "1").map([&](size_t count) { return insertLayersEdit(at, count, copyOf); });
}

Result<Edit> twoCountsStep(const Step& step, Edit (*make)(size_t, size_t))
{
    const size_t first = TB_TRY(step.count(0));
    return step.count(1, "1").map(std::bind_front(make, first));
}

Result<Edit> reorderStep(const Step& step)
{
    std::vector<size_t> order;
    const std::vector<std::string> words = TB_TRY(splitNumbers(step.values[0], kOverflowedSize));
    order.reserve(words.size());
    for (const std::string& word : words)
        order.push_back(TB_TRY(parseCount(word)));
    return reorderLayersEdit(order);
}

Result<Edit> swapFacesStep(const Step& step)
{
    const size_t first = TB_TRY(parseFace(step.values[0]));
    const size_t second = TB_TRY(parseFace(step.values[1]));
    return step.setting("layer", parseCount, "0").map([&](size_t cube) { return swapFacesEdit(cube, first, second); });
}

Result<Edit> mendSeamsStep(const Step& step)
{
    if (!isCube(step.descriptor.shape()))
        return fail(ErrorKind::BadArgument, "A {} has no seams.", shapeNoun(step.descriptor.shape()));
    return Edit{"Mend Seams", [](Change& change) -> Result<void> {
                    for (size_t cube = 0; cube < change.descriptor().layers(); ++cube) {
                        const SeamReport report =
                            TB_TRY(checkSeams(change.texture(), 0, cube, change.device(), change.progress()));
                        change.notes().push_back(fmt::format(
                            "Cube {}: {}", cube,
                            report.mend ? fmt::format("mended ({}).", report.mendText()) : report.describe()));
                        TB_TRY(rearrangeFacesEdit(cube, report.mend.value_or(kFacesAsFound), {}).apply(change));
                    }
                    return {};
                }};
}

Result<Edit> cropStep(const Step& step)
{
    Region box = TB_TRY(withRectangle(step.descriptor, wholeLevel(step.descriptor), step.values[0]));
    if (step.settings.has("slices")) {
        if (step.descriptor.shape() != Shape::ThreeD)
            return fail(ErrorKind::BadArgument, "Only a volume has slices. Use delete-layers.");
        const auto [first, end] = TB_TRY(parseSliceRange(step.settings.text("slices")));
        box.z = first;
        box.size.depth = std::min(end, box.size.depth) - std::min(first, box.size.depth);
    }
    return cropEdit(box);
}

Result<Edit> resizeStep(const Step& step)
{
    const std::vector<size_t> numbers = TB_TRY(parseDimensions(step.values[0]));
    const Extent before = step.descriptor.size();
    const size_t axes = axisCount(step.descriptor.shape());
    if (numbers.size() > axes)
        return fail(ErrorKind::BadArgument, "The size of a {} has {}.", shapeNoun(step.descriptor.shape()),
                    counted(axes, "number"));
    const size_t proportional = std::max<size_t>(checkedProduct(before.height, numbers[0]) / before.width, 1);
    return resizeEdit(
        {numbers[0], numbers.size() > 1 ? numbers[1] : proportional, numbers.size() > 2 ? numbers[2] : before.depth});
}

Result<Edit> redefineStep(const std::string& what, const Step& step)
{
    Arguments all = step.settings;
    all.add(what, step.values);
    Redefinition redefinition;
    TB_TRY(all.read("format", redefinition.format, [](std::string_view text) { return parseFormat(text); }));
    TB_TRY(all.read("flags", redefinition.flags, parseFlags));
    TB_TRY(all.read("shape", redefinition.shape, parseShape));
    TB_TRY(all.read("pitch", redefinition.pitch, parseCount));
    TB_TRY(all.read("layout", redefinition.layout, parseLayout));
    redefinition.normalize = TB_TRY(step.isOn("normalize"));
    return redefineEdit(redefinition);
}

/// Changes one tag, as the option of the step's name does when loading.
Result<Edit> tagStep(const std::string& what, const Step& step)
{
    Arguments all = step.settings;
    all.add(what, step.values);
    ImportRequest request;
    TB_TRY(readTagOptions(all, "", request));
    Redefinition redefinition;
    redefinition.convertsValues = TB_TRY(step.isOn("convert"));
    const bool makesColor = redefinition.convertsValues && step.tags.content == Content::Data;
    redefinition.tags =
        TB_TRY(requestedTags(makesColor ? withMeaningOf(pictureTags(ColorSpace::Linear), step.tags) : step.tags,
                             step.descriptor.format, request));
    return redefineEdit(redefinition);
}

Result<Edit> mipsStep(const Step& step)
{
    const size_t filter =
        TB_TRY(parseChoice(step.values.empty() ? "box" : step.values[0], std::array{"box", "kaiser"}));
    std::optional<size_t> levels;
    TB_TRY(step.settings.read("levels", levels, parseMipCount));
    const size_t alpha =
        TB_TRY(parseChoice(step.settings.text("alpha", "weighted"), std::array{"weighted", "separate"}));
    return generateMipsEdit(static_cast<MipFilter>(filter), levels, alpha == 0);
}

struct StepKind {
    /// Its name, then a word for each value, in brackets if it may be left out, then its settings. PART stands for
    /// those of Step::regions(), and three dots for any number of values.
    std::string_view usage;
    std::function<Result<Edit>(const Step&)> make;
};

const std::vector<StepKind>& stepKinds()
{
    const auto onRegions = [](Edit (*make)(const Regions&, const std::vector<std::string>&)) {
        return [make](const Step& step) {
            return step.regions().map([&](const Regions& regions) { return make(regions, step.values); });
        };
    };
    static const std::vector<StepKind> kinds{
        {"set X,Y VALUE PART", setStep},
        {"fill VALUE PART", onRegions([](const Regions& r, const auto& v) { return fillEdit(r, v[0]); })},
        {"paint VALUE X,Y ... size=TEXELS PART", paintStep},
        {"pattern checker|gradient|coordinates|faces|mips|noise size=TEXELS seed=N PART", patternStep},
        {"copy at=X,Y to-level=N to-layer=N to-face=F PART", copyStep},
        {"paste FILE at=X,Y PART", pasteStep},
        {"flip x|y PART", flipStep},
        {"rotate 90|180|270 PART", rotateStep},
        {"swizzle LETTERS PART", onRegions([](const Regions& r, const auto& v) { return swizzleEdit(r, v[0]); })},
        {"scale SCALE [BIAS] PART",
         onRegions([](const Regions& r, const auto& v) { return scaleBiasEdit(r, v[0], v.size() > 1 ? v[1] : "0"); })},
        {"replace-nan VALUE inf=yes PART", replaceNanStep},
        {"insert-layers AT [COUNT] copy=LAYER", insertStep},
        {"delete-layers FIRST [COUNT]", [](const Step& step) { return twoCountsStep(step, deleteLayersEdit); }},
        {"move-layer FROM TO", [](const Step& step) { return twoCountsStep(step, moveLayerEdit); }},
        {"reorder-layers A,B,C", reorderStep},
        {"swap-faces FACE FACE layer=CUBE", swapFacesStep},
        {"mend-seams", mendSeamsStep},
        {"crop X,Y,W,H slices=A:B", cropStep},
        {"resize W[xH[xD]]", resizeStep},
        {"format FORMAT normalize=yes flags=FLAGS", std::bind_front(redefineStep, "format")},
        {"flags FLAGS", std::bind_front(redefineStep, "flags")},
        {"shape SHAPE layout=LAYOUT pitch=BYTES", std::bind_front(redefineStep, "shape")},
        {"content color|data|normal|labels|flow", std::bind_front(tagStep, "content")},
        {"color-space SPACE convert=yes", std::bind_front(tagStep, "color-space")},
        {"alpha straight|premultiplied|none convert=yes", std::bind_front(tagStep, "alpha")},
        {"spacing X,Y,Z unit=UNIT", std::bind_front(tagStep, "spacing")},
        {"mips [box|kaiser] levels=N|full alpha=weighted|separate", mipsStep}};
    return kinds;
}

/// Sorts the words after a step's name into values and settings, as its usage allows them.
Result<Step> readStepWords(std::string_view usage, std::istream& words)
{
    size_t least = 0;
    size_t most = 0;
    std::vector<std::string> settings;
    const std::vector<std::string> parts = split(usage, " ");
    for (const std::string& part : std::span(parts).subspan(1)) {
        if (part == "PART") {
            settings.insert(settings.end(), {"level", "layer", "face", "rect"});
        } else if (part.find('=') != std::string::npos) {
            settings.push_back(part.substr(0, part.find('=')));
        } else {
            least += part == "..." || part.starts_with('[') ? 0 : 1;
            most = part == "..." ? kOverflowedSize : most + 1;
        }
    }
    Step step;
    for (std::string word; words >> std::quoted(word);) {
        const size_t equals = word.find('=');
        if (equals != std::string::npos && step.settings.has(word.substr(0, equals)))
            return fail(ErrorKind::BadArgument, "{} is given twice.", word.substr(0, equals));
        if (equals != std::string::npos && std::ranges::count(settings, word.substr(0, equals)) > 0)
            step.settings.add(word.substr(0, equals), {word.substr(equals + 1)});
        else
            step.values.push_back(word);
    }
    if (step.values.size() < least || step.values.size() > most)
        return fail(ErrorKind::BadArgument, "The step's form is: {}.", usage);
    return step;
}

} // namespace

Result<Edit> parseEditStep(const std::string& text, bool keepValues)
{
    std::istringstream words(text);
    std::string name;
    words >> name;
    const auto nameOf = [](const StepKind& kind) { return std::string(kind.usage.substr(0, kind.usage.find(' '))); };
    const auto kind = std::ranges::find(stepKinds(), toLower(name), nameOf);
    if (kind == stepKinds().end()) {
        std::vector<std::string> names;
        std::ranges::transform(stepKinds(), std::back_inserter(names), nameOf);
        return fail(ErrorKind::BadArgument, "\"{}\" is not a step. The steps are {}.", name,
                    joinAsSentence(names, names.size()));
    }
    Step step = TB_TRY(attempting(fmt::format("do \"{}\"", text), readStepWords(kind->usage, words)));
    return Edit{text, [step, text, keepValues, &make = kind->make](Change& change) mutable {
                    step.descriptor = change.descriptor();
                    step.tags = change.texture().tags;
                    change.setRules({!step.settings.has("level") && !step.settings.has("to-level"), keepValues});
                    return attempting(fmt::format("do \"{}\"", text),
                                      make(step).and_then([&](const Edit& edit) { return edit.apply(change); }));
                }};
}

std::string editStepsHelp()
{
    std::string help = "Steps:\n";
    for (const StepKind& kind : stepKinds())
        help += fmt::format("  {}\n", kind.usage);
    return help +
           "Settings (NAME=VALUE) may be left out. PART is any of level=N layer=N face=F rect=X,Y,W,H; without one, a\n"
           "step takes every level. Mips follow a step that changes the finest level, unless it names that with "
           "level=0.\n"
           "A VALUE is one number, or one for each channel: 1,0.5,0,1.";
}

} // namespace tb::cli
