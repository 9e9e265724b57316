#include "edits/Pack.h"

#include "edits/EditList.h"
#include "edits/Rebuilding.h"
#include "edits/TexelWriting.h"
#include "import/Import.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/ValueRange.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace tb {
namespace {

constexpr std::string_view kPackLetters = "rgba";

/// Where one channel comes from.
struct PackSource {
    std::string path;           ///< Empty for a constant.
    std::optional<int> channel; ///< Or kChannelZero or kChannelOpaque.
};

PackSource parsePackSource(const std::string& text)
{
    if (text == "0" || text == "1")
        return {{}, text == "0" ? texel::kChannelZero : texel::kChannelOpaque};
    const size_t index = std::string_view("rgba0123").find(toLower(text).back());
    std::error_code ignored;
    if (text.size() < 3 || text[text.size() - 2] != ':' || index == std::string_view::npos ||
        std::filesystem::exists(text, ignored))
        return {text};
    return {text.substr(0, text.size() - 2), static_cast<int>(index % 4)};
}

/// Whether one plain encoding tells apart all values of another.
bool holdsValuesOf(Encoding wide, Encoding narrow)
{
    if (wide == narrow)
        return true;
    if (texel::isFloat(wide))
        return wide == Encoding::F32 || (!texel::isFloat(narrow) && texel::fullScaleCode(narrow, 0) <= 255);
    return !texel::isFloat(narrow) && holdsCodesOf(wide, narrow);
}

class Packer {
public:
    Packer(const PackEdit& edit, Change& change)
        : m_edit(edit), m_change(change), m_work(change.device(), change.progress())
    {
    }

    Result<void> pack(Descriptor after)
    {
        for (size_t c = 0; c < m_sources.size(); ++c) {
            if (!m_edit.sources[c].empty())
                m_sources[c] = TB_TRY(settle(parsePackSource(m_edit.sources[c]), static_cast<int>(c)));
        }
        after.format = widened(after.format);
        const Tags tags = packedTags(after.format);
        m_change.leaveTensor();
        return rebuildArray(m_change, after, tags, 1, m_work, [&](Array& array, size_t) {
            return m_work.modify(wholeLevel(array), tags, [&](const ArrayRegion& texels) { return fill(texels); });
        });
    }

private:
    Result<const Texture*> load(const std::string& path)
    {
        if (const auto found = m_files.find(path); found != m_files.end())
            return &found->second;
        const ImportPlan plan = TB_TRY(planImport({.inputs = {path}, .mipLevels = 0}, m_change.device().limits()));
        const Extent size = plan.descriptor.levelExtent(0);
        const Extent wanted = m_change.descriptor().levelExtent(0);
        if (size.depth != wanted.depth)
            return fail(ErrorKind::BadArgument, "{} has {}, and the array has {}.", path, counted(size.depth, "image"),
                        wanted.depth);
        if (size != wanted && !m_edit.scales)
            return fail(ErrorKind::BadArgument, "{} is {}, and the array is {}. Scale it to fit with scale=yes.", path,
                        sizeText(plan.descriptor), sizeText(m_change.descriptor()));
        LoadedArray loaded = TB_TRY(runImport(plan, m_change.device(), m_change.progress()));
        std::ranges::move(loaded.notes, std::back_inserter(m_change.notes()));
        return &(m_files[path] = std::move(loaded.texture));
    }

    /// Loads the file, and finds which of its stored channels is meant for channel `target`.
    Result<PackSource> settle(PackSource source, int target)
    {
        if (source.path.empty())
            return source;
        const Texture& file = *TB_TRY(load(source.path));
        const Format format = file.array->format().decoded();
        const int colors = file.tags.colorChannels(format);
        bool hasAlpha = colors < format.channels();
        int channel = source.channel.value_or(target);
        if (!source.channel && target == 3) {
            const auto found = TB_TRY(gatherStatistics(file, wholeLevel(file.descriptor()), {}, m_work));
            const auto isLikeFirst = [&](const texel::ChannelSums& sums) {
                return sums.sum == found.sums[0].sum && sums.sumOfSquares == found.sums[0].sumOfSquares;
            };
            // A file of three channels is loaded with a fourth that says nothing, and a mask is often saved so.
            hasAlpha = hasAlpha && found.sums[colors].lowest < typeRange(format).white;
            if (!hasAlpha && std::all_of(found.sums, found.sums + colors, isLikeFirst))
                channel = 0;
        }
        if (channel == 3 ? !hasAlpha : channel >= colors && colors > 1)
            return fail(ErrorKind::BadArgument, "{0} has nothing in channel {1}. Name the one to take, as in {0}:r.",
                        source.path, kPackLetters[channel]);
        source.channel = channel == 3 ? colors : std::min(channel, colors - 1);
        return source;
    }

    /// The array's own, unless it came from a file, and so was not chosen, and an input has more precision.
    Format widened(Format format)
    {
        const Format own = format;
        for (const auto& [path, file] : m_files) {
            const Encoding given = file.array->format().decoded().encoding();
            const Encoding held = format.decoded().encoding();
            if (!m_change.texture().tags.source.kind.empty() && !holdsValuesOf(held, given))
                format = {holdsValuesOf(given, held) ? given : Encoding::F32, format.channels()};
        }
        if (format != own)
            m_change.notes().push_back(
                fmt::format("The format becomes {}, to have room for every input.", format.name()));
        return format;
    }

    /// The array whose first three channels are the result's, if one is.
    const Texture* sourceOfColor() const
    {
        if (!m_sources[0] && !m_sources[1] && !m_sources[2])
            return &m_change.texture();
        for (int c = 0; c < 3; ++c) {
            const std::optional<PackSource>& source = m_sources[c];
            if (!source || source->channel != c || source->path != m_sources[0].value_or(PackSource{}).path)
                return nullptr;
        }
        return &m_files.at(m_sources[0].value_or(PackSource{}).path);
    }

    /// True where premultiplied color parts with its alpha, and so has to become straight to keep its look.
    bool dividesByAlpha() const
    {
        const Texture* color = sourceOfColor();
        return color != nullptr && color->tags.isPremultiplied() && !m_change.keepsValues() &&
               (m_sources[3] || color != &m_change.texture());
    }

    /// A picture's values pass as their share of the type's range, whatever its curve. Others keep their numbers.
    ValueHandling handlingOf(const Texture& source, bool isColor, std::optional<texel::ChannelMap> map) const
    {
        const Tags& tags = source.tags;
        const bool spansType = tags.isColor() || (texel::isNormalized(source.array->format().decoded().encoding()) &&
                                                  tags.content != Content::Labels);
        if (!isColor || !dividesByAlpha())
            return {{.grayAlpha = tags.grayAlpha, .yuvMatrix = tags.yuvMatrix, .yuvRange = tags.yuvRange},
                    {.normalize = spansType && !m_change.keepsValues(), .keepValues = true, .channels = map}};
        Tags straight = tags;
        straight.alpha = Alpha::Straight;
        return {tags, {.normalize = true, .channels = map}, straight};
    }

    Tags packedTags(Format format) const
    {
        const Tags& own = m_change.texture().tags;
        const Texture* color = sourceOfColor();
        Tags tags = withMeaningOf(color != nullptr ? color->tags : Tags{}, own);
        if (tags.isColor() && (m_sources[3] || dividesByAlpha()))
            tags.alpha = Alpha::Straight;
        if (format.row().srgb)
            tags = withTransfer(tags, {ColorSpace::Srgb});
        tags.grayAlpha = false;
        tags.source.channelNames.clear();
        tags.source.channels = m_sources[3] ? 0 : tags.source.channels;
        return tags;
    }

    Result<void> fill(const ArrayRegion& texels)
    {
        const Texture& own = m_change.texture();
        // A gray map has nothing for green and blue, where a renderer would read its copies as other maps.
        const Format plain = own.array->format().decoded();
        std::optional<texel::ChannelMap> map;
        if (own.tags.colorChannels(plain) == 1 && sourceOfColor() == nullptr)
            map = {{0, texel::kChannelZero, texel::kChannelZero, plain.channels() > 1 ? 1 : texel::kChannelOpaque}};
        TB_TRY(m_work.transform(wholeLevel(*own.array), texels, handlingOf(own, sourceOfColor() == &own, map)));
        for (size_t c = 0; c < m_sources.size(); ++c) {
            const std::optional<PackSource>& source = m_sources[c];
            if (!source)
                continue;
            const Texture& file = source->path.empty() ? own : m_files.at(source->path);
            const int from = source->channel.value_or(0);
            const size_t clampedBefore = m_work.clamped();
            TB_TRY(writeChannels(texels, 1U << c, m_work, [&](const ArrayRegion& all) {
                return m_work.transform(wholeLevel(*file.array), all,
                                        handlingOf(file, c < 3, {{{from, from, from, from}}}),
                                        file.tags.upright().then(own.tags.upright()));
            }));
            if (m_work.clamped() > clampedBefore && !m_change.keepsValues())
                return fail(ErrorKind::BadArgument, Remedy{Setting::Clamping}, "Some values of {} do not fit {}.",
                            source->path, texels.array->format().name());
        }
        return {};
    }

    const PackEdit& m_edit;
    Change& m_change;
    PixelWork m_work;
    std::array<std::optional<PackSource>, 4> m_sources;
    std::map<std::string, Texture> m_files;
};

/// With as many channels as the named ones need.
Result<Descriptor> packedDescriptor(const PackEdit& edit, Descriptor descriptor)
{
    int needed = 0;
    for (int c = 0; c < 4; ++c)
        needed = edit.sources[c].empty() ? needed : c + 1;
    if (needed == 0)
        return fail(ErrorKind::BadArgument, "Name a file for at least one channel.");
    const Format plain = descriptor.format.decoded();
    // Most pictures cannot hold two channels, so an array that has to grow gets four.
    if (needed > descriptor.format.channels() || descriptor.format.isYuv()) {
        descriptor.format = {plain.encoding(), 4};
        descriptor.flags &= ~flag::kVideo;
        descriptor.pitch = 0;
    }
    return descriptor;
}

} // namespace

EditParameters PackEdit::parameters()
{
    constexpr std::array kLabels{"Red", "Green", "Blue", "Alpha"};
    EditParameters all;
    for (size_t c = 0; c < sources.size(); ++c) {
        EditParameter& source =
            all.emplace_back(textParameter(fmt::format("{}=FILE[:CHANNEL]", kPackLetters[c]), kLabels[c], sources[c]));
        source.control = EditParameter::Control::File;
        source.unsetTitle = "As it is";
    }
    all.push_back(switchParameter("scale=yes", "Scale files of another size", scales));
    return all;
}

Result<EditPreview> PackEdit::preview(const EditSubject& subject) const
{
    return EditPreview{{}, TB_TRY(packedDescriptor(*this, subject.descriptor))};
}

Result<void> PackEdit::apply(Change& change) const
{
    return Packer(*this, change).pack(TB_TRY(packedDescriptor(*this, change.descriptor())));
}

std::string PackEdit::firstFile() const
{
    for (const std::string& source : sources) {
        if (std::string path = source.empty() ? source : parsePackSource(source).path; !path.empty())
            return path;
    }
    return {};
}

PackEdit PackEdit::fromScratch() const
{
    PackEdit whole = *this;
    for (size_t c = 0; c < sources.size(); ++c) {
        if (sources[c].empty())
            whole.sources[c] = c < 3 ? "0" : "1";
    }
    return whole;
}

std::vector<EditKind> packEdits()
{
    return {kindOf<PackEdit>()};
}

} // namespace tb
