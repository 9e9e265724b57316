#include "export/Losses.h"

#include "export/ExportPlan.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {
namespace {

using LossKind = Loss::Kind;

/// Collects the losses of one save.
class LossFinder {
public:
    LossFinder(const Descriptor& descriptor, const Tags& tags, const ExportPlan& plan)
        : m_array(descriptor), m_tags(tags), m_plan(plan), m_file(plan.files.front().descriptor),
          m_kind(plan.encoder->name), m_keeps(plan.encoder->keeps)
    {
    }

    std::vector<Loss> find() &&
    {
        compareTexels();
        comparePrecision();
        compareTags();
        for (const Omission& omission : m_tags.source.omitted)
            compareOmission(omission);
        compareMetadata();
        return std::move(m_losses);
    }

private:
    template <class... Args>
    void add(LossKind kind, fmt::format_string<Args...> text, Args&&... args)
    {
        m_losses.push_back({kind, fmt::format(text, std::forward<Args>(args)...), {}});
    }

    void addMipLoss()
    {
        if (m_plan.layout && m_plan.encoder->holds == Encoder::Holds::WholeArray) {
            add(LossKind::Texels,
                "The faces fit the cells of {} in only {} of the {} mip levels, so the rest are left out.",
                layoutPhrase(*m_plan.layout), m_file.levelCount(), m_array.levelCount());
            return;
        }
        add(LossKind::Texels, "Only mip level 0 of {} is written.", m_array.levelCount());
        if (m_tags.source.hasMips && m_tags.source.kind == m_kind) {
            m_losses.back().text += " KTX2 and DDS keep the source's mips.";
            m_losses.back().remedy = {Setting::Level, "0"};
        }
    }

    void compareTexels()
    {
        const Format plain = m_array.format.decoded();
        if (m_plan.isPart)
            add(LossKind::Texels, "Only the chosen part of the array is written.");
        else if (m_file.levelCount() < m_array.levelCount() && !m_plan.hasLevelFiles())
            addMipLoss();
        if (isProjection(m_plan.layout))
            add(LossKind::Texels, "{} is resampled, so it does not give the same texels back.",
                capitalized(std::string(layoutPhrase(m_plan.layout.value_or(CubeLayout::Equirect)))));
        if (!m_array.format.isPlain() && m_file.format.isPlain())
            add(LossKind::Texels, "The {} texels are decoded to {}.", m_array.format.name(), m_file.format.name());
        else if (!m_file.format.isPlain() && m_plan.changesBits)
            add(LossKind::Texels, "The {} texels are decoded and encoded again.", m_array.format.name());
        if (m_tags.colorChannels(plain) == plain.channels() || m_plan.isOpaque)
            return;
        if (!m_keeps.fourthChannel)
            add(LossKind::Texels, "{} has no {} channel.", m_kind, m_tags.alpha == Alpha::None ? "fourth" : "alpha");
        else if (m_tags.alpha == Alpha::None && m_plan.tags.alpha != Alpha::None)
            add(LossKind::Texels, "The fourth channel is not alpha, so the picture is written opaque, without it.");
        else if (m_tags.isPremultiplied() != m_plan.tags.isPremultiplied())
            add(LossKind::Texels, "Color is {} by alpha, as {} has it; where alpha is 0, it is not kept.",
                m_tags.isPremultiplied() ? "divided" : "multiplied", m_kind);
    }

    void comparePrecision()
    {
        const Encoding from = m_array.format.decoded().encoding();
        const Encoding to = m_file.format.decoded().encoding();
        const double steps = texel::fullScaleCode(to, 0) + 1;
        const bool isSigned = texel::hasNegativeCodes(from) && !texel::hasNegativeCodes(to);
        if (!m_keeps.everyBit)
            add(LossKind::Texels, "{} is lossy: it keeps at most 8 bits of each value.", m_kind);
        if (!m_keeps.negativeFloats && m_tags.isColor())
            add(LossKind::Texels, "It has no negative values, NaN or infinity.");
        if (m_plan.conversion.stretch) {
            add(LossKind::Texels, "The values from {:g} to {:g} are spread over the range of {}.",
                m_plan.conversion.stretch->low, m_plan.conversion.stretch->high, m_kind);
        } else if (texel::isFloat(from) && !texel::isFloat(to)) {
            add(LossKind::Texels, "{} holds {} steps: values are rounded{}.", m_kind, steps,
                m_tags.isColor() || m_plan.conversion.keepValues ? ", and those outside 0 to 1 are clamped" : "");
        } else if (!texel::isFloat(to) && (texel::fullScaleCode(from, 0) >= steps || isSigned) &&
                   !m_plan.holdsEveryCode) {
            add(LossKind::Texels, "{} holds codes from 0 to {}: values are rounded to them, or clamped.", m_kind,
                steps - 1);
        } else if (to == Encoding::F16 && from != to) {
            add(LossKind::Texels, "The values are rounded to half floats.");
        } else if (to == Encoding::F32 && (from == Encoding::I32 || from == Encoding::U32) && !m_plan.holdsEveryCode) {
            add(LossKind::Texels, "{} holds these as floats: integers past 16777216 are rounded.", m_kind);
        } else if (!texel::isFloat(to) &&
                   (m_tags.transfer != m_plan.tags.transfer || m_tags.primaries != m_plan.tags.primaries)) {
            add(LossKind::Texels, "The converted color is rounded, and clamped to what sRGB can show.");
        }
    }

    void compareTags()
    {
        const Tags& written = m_plan.tags;
        const Tags assumed = plainDataTags(m_file.format);
        std::vector<std::string> lost;
        // A tensor is read as the same again.
        if (!m_keeps.meaning && !written.isGuessed && (!m_plan.tensor || written.content != Content::Data) &&
            std::tie(written.content, written.transfer, written.alpha, written.primaries) !=
                std::tie(assumed.content, assumed.transfer, assumed.alpha, assumed.primaries)) {
            lost.push_back(written.isColor() ? fmt::format("that the values are {}{} color",
                                                           written.isPremultiplied() ? "premultiplied " : "",
                                                           transferName(written.transfer))
                                             : fmt::format("that the content is {}", contentName(written.content)));
        }
        if (m_tags.spacing && !(m_keeps.geometry && written.spacing))
            lost.emplace_back("the spacing");
        if (m_tags.windows && !(m_keeps.geometry && written.windows))
            lost.emplace_back("the data and display windows");
        if (!written.orientation.empty() && !m_keeps.orientation)
            lost.emplace_back("the orientation of the rows");
        const Shape shape = m_file.shape();
        if (!m_keeps.shape && (isLayered(shape) || isCube(shape)) && !written.source.isAnimation)
            lost.push_back(fmt::format("that this is a {}", shapeNoun(shape)));
        if (const Flags flags = m_array.flags & ~(flag::kShape | flag::kSurface | flag::kVideo);
            flags != 0 && !m_keeps.flags)
            lost.push_back("the flag " + flagsText(flags));
        if (!lost.empty())
            add(LossKind::Metadata, "The {} file does not record {}.", m_kind, joinAsSentence(lost));
    }

    void compareOmission(const Omission& omission)
    {
        using enum Omission::Kind;
        const bool isChosen = omission.kind >= Unchosen || (omission.isOtherExrPart() && omission.remedy.empty());
        if ((isChosen && !m_plan.replacesSource) ||
            ((omission.kind == Entries || (omission.kind == Metadata && m_tags.source.kind == m_kind)) &&
             m_plan.tensor && m_plan.tensor->carriesEntries) ||
            (omission.isOtherExrPart() && !m_plan.tags.source.path.empty()))
            return;
        // Naming another kind of file asks for what that kind can hold of one picture.
        const bool isAskedFor = omission.kind >= Layers && m_tags.source.kind != m_kind;
        const Remedy remedy = omission.kind >= Pages ? Remedy{Setting::OutputPath} : omission.remedy;
        m_losses.push_back({LossKind::Metadata,
                            fmt::format("The source also has {}, which the saved file would lack.", omission.what),
                            isAskedFor ? Remedy{} : remedy});
    }

    void compareMetadata()
    {
        std::vector<std::string> names;
        const Provenance& written = m_plan.tags.source;
        for (size_t index = 0; m_tags.source.metadata && index < m_tags.source.metadata->size(); ++index) {
            const MetadataEntry& entry = (*m_tags.source.metadata)[index];
            if ((!written.metadata || (entry.describesGrid && written.gridChanged)) &&
                std::ranges::count(names, entry.name) == 0)
                names.push_back(entry.name);
        }
        if (!names.empty())
            add(LossKind::Metadata, "The source's metadata is left out: {}.", joinAsSentence(names, 4));
    }

    const Descriptor& m_array;
    const Tags& m_tags;
    const ExportPlan& m_plan;
    const Descriptor& m_file;
    std::string_view m_kind;
    const Encoder::Keeps& m_keeps;
    std::vector<Loss> m_losses;
};

/// Tries the conversion on the least and the greatest value of each channel.
bool clampsAny(Format plain, const Tags& tags, const ValueSpan& span, const ExportPlan& plan)
{
    const Format stored = plan.files.front().descriptor.format.decoded();
    const texel::Conversion conversion = makeConversion(plain, tags, stored, plan.tags, plan.conversion);
    const int channels = plan.encoder->keeps.fourthChannel ? plain.channels() : tags.colorChannels(plain);
    std::uint32_t clamped = 0;
    for (const auto end : {&texel::ChannelSums::lowest, &texel::ChannelSums::highest}) {
        texel::Double4 codes{};
        for (int c = 0; c < channels; ++c) {
            const texel::ChannelSums& sums = span.channels[static_cast<size_t>(c)];
            const double scale = texel::isNormalized(plain.encoding()) ? texel::fullScaleCode(plain.encoding(), c) : 1;
            codes[c] = sums.lowest <= sums.highest ? sums.*end * scale : 0;
        }
        const texel::Double4 written = texel::unpack<double>(stored.encoding(), conversion(codes, clamped));
        clamped += !plan.encoder->keeps.negativeFloats && std::min({written[0], written[1], written[2]}) < 0 ? 1 : 0;
    }
    const texel::ChannelSums all = span.over(channels);
    const bool holdsNan = texel::isFloat(stored.encoding()) && plan.encoder->keeps.negativeFloats;
    return clamped > 0 || (!holdsNan && all.nans + all.infinities > 0);
}

} // namespace

texel::ChannelSums ValueSpan::over(int count) const
{
    texel::ChannelSums all;
    for (const texel::ChannelSums& sums : std::span(channels).first(static_cast<size_t>(count)))
        all.merge(sums);
    return all;
}

std::vector<Loss> findLosses(const Descriptor& descriptor, const Tags& tags, const ExportPlan& plan)
{
    return LossFinder(descriptor, tags, plan).find();
}

std::optional<Loss> findClamping(Format plain, const Tags& tags, const ValueSpan& span, const ExportPlan& plan)
{
    // Light clips at white. What was only guessed to be light is none where most of it would, or much is negative.
    const bool isLight = tags.isColor() && (!tags.isGuessed || (span.negative < 0.1 && span.beyondWhite < 0.5));
    if (isLight || !clampsAny(plain, tags, span, plan))
        return std::nullopt;
    const Format stored = plan.files.front().descriptor.format;
    const texel::ChannelSums all = span.over(tags.isColor() ? tags.colorChannels(plain) : plain.channels());
    const bool byCodes = texel::isInteger(stored.encoding()) || tags.content == Content::Labels;
    const std::string held = texel::isFloat(stored.encoding())
                                 ? "only finite values from 0 up"
                                 : fmt::format("{} to {}", tags.content == Content::Normal ? -1 : 0,
                                               byCodes ? texel::fullScaleCode(stored.encoding(), 0) : 1);
    const std::uint64_t others = all.nans + all.infinities;
    return Loss{LossKind::Range,
                fmt::format("The values run from {:.10g} to {:.10g}{}, and {} holds {}. TIFF keeps them as they are.",
                            all.lowest, all.highest,
                            others > 0 ? fmt::format(", beside {} that are NaN or infinite", others) : "",
                            plan.encoder->name, held),
                {tags.isColor() ? Setting::NormalizeOrRetag : Setting::Normalize}};
}

} // namespace tb
