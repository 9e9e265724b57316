#include "io/codecs/ExrAttributes.h"

#include "io/codecs/Embedded.h"

#include <ImfHeader.h>
#include <ImfOpaqueAttribute.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <algorithm>

namespace tb {
namespace {

/// Those that the writer sets, or that have their default value.
bool isExrLayout(const Imf::Header& header, std::string_view name)
{
    constexpr std::array<std::string_view, 13> kNames{"channels",
                                                      "compression",
                                                      "dataWindow",
                                                      "displayWindow",
                                                      "lineOrder",
                                                      "tiles",
                                                      "type",
                                                      "version",
                                                      "chunkCount",
                                                      "preview",
                                                      "chromaticities",
                                                      "dwaCompressionLevel",
                                                      kEmbeddedDescriptionKey};
    return std::ranges::count(kNames, name) > 0 || (name == "pixelAspectRatio" && header.pixelAspectRatio() == 1) ||
           (name == "screenWindowWidth" && header.screenWindowWidth() == 1) ||
           (name == "screenWindowCenter" && header.screenWindowCenter() == Imath::V2f(0, 0));
}

/// An entry's bytes are the name of the attribute's type, a zero, and its value as a file has it.
void insertExrAttribute(const MetadataEntry& entry, Imf::Header& header)
{
    const char* type = entry.bytes.c_str();
    const std::string value = entry.bytes.substr(std::strlen(type) + 1);
    const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type) ? Imf::Attribute::newAttribute(type)
                                                                                    : new Imf::OpaqueAttribute(type));
    Imf::StdISStream stream;
    stream.str(value);
    attribute->readValueFrom(stream, static_cast<int>(value.size()), Imf::EXR_VERSION);
    header.insert(entry.name, *attribute);
}

} // namespace

void readExrAttributes(const Imf::Header& header, Decoder& decoder)
{
    const bool cube = isCube(decoder.descriptor.shape());
    std::vector<MetadataEntry> entries;
    for (auto each = header.begin(); each != header.end(); ++each) {
        const std::string name = each.name();
        if (isExrLayout(header, name) || (cube && name == "envmap"))
            continue;
        Imf::StdOSStream value;
        each.attribute().writeValueTo(value, Imf::EXR_VERSION);
        entries.push_back({name, std::string(each.attribute().typeName()) + '\0' + value.str(),
                           name == "envmap" || name == "originalDataWindow" || name == "worldToNDC"});
    }
    keepMetadata(std::move(entries), decoder);
    if (const auto* description = header.findTypedAttribute<Imf::StringAttribute>(kEmbeddedDescriptionKey))
        adoptEmbeddedDescription(description->value(), decoder);

    Tags& tags = decoder.tags;
    if (Imf::hasChromaticities(header) && tags.isColor()) {
        const Imf::Chromaticities& c = Imf::chromaticities(header);
        tags.primaries =
            recognizedPrimaries({c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y});
    }
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    tags.windows.reset();
    if (!cube && (data != display || data.min != Imath::V2i(0, 0)))
        tags.windows =
            Windows{data.min.x, data.min.y, {display.min.x, display.min.y, display.size().x + 1, display.size().y + 1}};
}

void writeExrAttributes(const TexelSource& source, Imf::Header& header)
{
    Tags tags = source.tags;
    const texel::Int3 size = forKernels(source.descriptor.size());
    const Windows windows = std::exchange(tags.windows, std::nullopt).value_or(Windows{0, 0, {0, 0, size.x, size.y}});
    const auto box = [](int x, int y, int width, int height) {
        const auto last = [](int first, int length) {
            return static_cast<int>(std::clamp<std::int64_t>(std::int64_t{first} + length - 1, INT_MIN, INT_MAX));
        };
        return Imath::Box2i({x, y}, {last(x, width), last(y, height)});
    };
    header.dataWindow() = box(windows.x, windows.y, size.x, size.y);
    header.displayWindow() = std::apply(box, windows.display);
    for (const MetadataEntry& entry : metadataToWrite(source))
        insertExrAttribute(entry, header);
    if (const Primaries& p = tags.primaries; p != kSrgbPrimaries)
        Imf::addChromaticities(header, {{p[0], p[1]}, {p[2], p[3]}, {p[4], p[5]}, {p[6], p[7]}});
    header.erase(kEmbeddedDescriptionKey);
    if (needsDescription(tags, Alpha::Premultiplied) || !tags.isLinear())
        header.insert(kEmbeddedDescriptionKey, Imf::StringAttribute(embeddedDescription(source)));
    header.sanityCheck();
}

std::vector<std::string> exrChannelNames(const TexelSource& source)
{
    const Provenance& provenance = source.tags.source;
    std::vector<std::string> names = provenance.channelNames;
    if (provenance.channels == 3 && names.size() == 4)
        names.back().clear();
    if (!names.empty())
        return names;
    switch (source.descriptor.format.channels()) {
    case 1: return {"Y"};
    case 2: return {source.tags.grayAlpha ? "Y" : "R", source.tags.grayAlpha ? "A" : "G"};
    default: return {"R", "G", "B", "A"};
    }
}

} // namespace tb
