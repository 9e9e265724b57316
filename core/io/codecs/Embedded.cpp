#include "io/codecs/Embedded.h"

#include "io/ArrayDescription.h"
#include "model/ValueRules.h"

namespace tb {

std::string embeddedDescription(const TexelSource& source)
{
    return arrayDescriptionToJson({source.descriptor, source.tags}, JsonStyle::OneLine);
}

bool needsDescription(const Tags& tags, Alpha alpha)
{
    return !tags.isColor() || tags.isGuessed || tags.alpha != alpha || tags.spacing || tags.windows;
}

void adoptEmbeddedDescription(std::string_view json, Decoder& decoder)
{
    const Result<ArrayDescription> description = arrayDescriptionFromJson(json);
    Descriptor& stored = decoder.descriptor;
    if (!description || !storesSameBits(description->descriptor.format, stored.format) ||
        description->descriptor.levelExtent(0) != stored.levelExtent(0))
        return;
    const Descriptor& described = description->descriptor;
    if (described.memory == Memory::Array && !stored.isMipmapped())
        stored = Descriptor::of(described.shape(), described.size(), described.layers(), stored.format);
    stored.format = described.format;
    Provenance source = std::move(decoder.tags.source);
    decoder.tags = description->tags;
    decoder.tags.source = std::move(source);
}

void keepMetadata(std::vector<MetadataEntry> entries, Decoder& decoder)
{
    if (!entries.empty())
        decoder.tags.source.metadata = std::make_shared<const std::vector<MetadataEntry>>(std::move(entries));
}

std::vector<MetadataEntry> metadataToWrite(const TexelSource& source)
{
    const Provenance& provenance = source.tags.source;
    std::vector<MetadataEntry> entries = provenance.metadata ? *provenance.metadata : std::vector<MetadataEntry>();
    std::erase_if(entries, [&](const MetadataEntry& entry) { return entry.describesGrid && provenance.gridChanged; });
    return entries;
}

void omitFrames(size_t frames, Decoder& decoder)
{
    if (frames > 1)
        decoder.tags.source.omitted.push_back(
            {Omission::Kind::Frames, counted(frames - 1, "more frame"), {Setting::Slices, "0:1"}});
}

void omitInks(Tags& tags, Notes& notes)
{
    notes.emplace_back("CMYK was converted to RGB without a color profile.");
    tags.source.omitted.push_back({Omission::Kind::Metadata, "the CMYK inks that RGB was made from"});
}

} // namespace tb
