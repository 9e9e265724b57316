#include "io/codecs/TiffMetadata.h"

#include "io/codecs/Embedded.h"
#include "io/codecs/IccProfile.h"
#include "io/codecs/TiffSeries.h"

#include <QXmlStreamReader>

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// Our Software tag starts with this, and goes on with the array's description. Other programs replace that tag.
constexpr std::string_view kTiffSoftware = "Texelbench ";
/// Version 1 of the description, in the image description: this, and "srgb" or "linear".
constexpr std::string_view kTiffColorSpaceNote = "texelbench 1: color_space=";
constexpr std::string_view kTiffDescriptionName = "ImageDescription";
/// Bytes in which 0 is white are inverted as they load. Wider gray is data and keeps its numbers, so the file must say
/// it.
constexpr std::string_view kTiffWhiteIsZero = "that 0 stands for white";

bool isWideGray(Format format)
{
    return format.channels() == 1 && format.plane(0).bytes > 1;
}

QXmlStreamAttributes omePixels(const std::string& description)
{
    QXmlStreamReader xml(QByteArray::fromStdString(description.starts_with('<') ? description : ""));
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"Pixels")
            return xml.attributes();
    }
    return {};
}

std::optional<Spacing> tiffSpacing(const TiffFile& tiff, const std::string& description,
                                   const QXmlStreamAttributes& ome)
{
    const auto positive = [](double value) { return value > 0 && value < INFINITY ? value : 1; };
    if (ome.hasAttribute("PhysicalSizeX")) {
        const auto step = [&](const char* name) { return positive(ome.value(name).toDouble()); };
        const std::string unit = ome.value("PhysicalSizeXUnit").toString().toStdString();
        return Spacing{{step("PhysicalSizeX"), step("PhysicalSizeY"), step("PhysicalSizeZ")},
                       unit.empty() ? "µm" : unit};
    }
    // libtiff gives a resolution as a float, whose last digit is noise.
    const auto step = [&](std::uint32_t tag) {
        return positive(parseReal(fmt::format("{:.7g}", 1.0 / tiff.field<float>(tag, 1))).value_or(1));
    };
    Spacing spacing{{step(TIFFTAG_XRESOLUTION), step(TIFFTAG_YRESOLUTION),
                     positive(std::abs(parseReal(imageJValue(description, "spacing")).value_or(1)))},
                    imageJValue(description, "unit")};
    if (spacing.unit == "um" || spacing.unit == "micron" || spacing.unit == "\\u00B5m")
        spacing.unit = "µm";
    const auto unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    // Programs write 72 to the inch where they know no resolution.
    if (spacing.unit.empty() && unit != RESUNIT_NONE && spacing.step[0] != 1 &&
        tiff.field<float>(TIFFTAG_XRESOLUTION) != 72)
        spacing.unit = unit == RESUNIT_CENTIMETER ? "cm" : "inch";
    const bool saysNothing = spacing.unit.empty() && spacing.step[0] == spacing.step[1] && spacing.step[2] == 1;
    return saysNothing ? std::nullopt : std::optional(spacing);
}

/// The start of a kept tag's bytes. Its values follow.
struct KeptTiffTag {
    std::uint32_t tag;
    TIFFDataType type;
};

/// Text, and the tags of any plain type that libtiff does not know, such as GeoTIFF's.
std::vector<MetadataEntry> otherTiffTags(const TiffFile& file, std::vector<std::string>& lost)
{
    std::vector<MetadataEntry> entries;
    TIFF* tiff = file.get();
    for (int index = 0; index < TIFFGetTagListCount(tiff); ++index) {
        const std::uint32_t tag = TIFFGetTagListEntry(tiff, index);
        const TIFFField* field = TIFFFieldWithTag(tiff, tag);
        if (field == nullptr || tag == TIFFTAG_IMAGEDESCRIPTION || tag == TIFFTAG_SOFTWARE ||
            tag == TIFFTAG_ICCPROFILE || tag == TIFFTAG_REFERENCEBLACKWHITE || tag == TIFFTAG_YCBCRCOEFFICIENTS)
            continue;
        const KeptTiffTag kept{tag, TIFFFieldDataType(field)};
        const bool isPlain = kept.type != TIFF_RATIONAL && kept.type != TIFF_SRATIONAL && kept.type != TIFF_IFD &&
                             kept.type != TIFF_IFD8;
        std::uint32_t count = 0;
        const char* values = nullptr;
        if (TIFFFieldPassCount(field) == 0 && kept.type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) != 0)
            count = static_cast<std::uint32_t>(std::strlen(values));
        else if (TIFFFieldPassCount(field) != 0 && TIFFFieldReadCount(field) == TIFF_VARIABLE2 && isPlain)
            TIFFGetField(tiff, tag, &count, &values);
        if (values == nullptr) {
            lost.emplace_back(TIFFFieldName(field));
            continue;
        }
        entries.push_back({TIFFFieldName(field), std::string(reinterpret_cast<const char*>(&kept), sizeof kept),
                           TIFFFieldIsAnonymous(field) != 0});
        entries.back().bytes.append(values, size_t{count} * static_cast<size_t>(TIFFDataWidth(kept.type)));
    }
    return entries;
}

void setKeptTiffTag(TIFF* tiff, const MetadataEntry& entry)
{
    KeptTiffTag kept{};
    std::memcpy(&kept, entry.bytes.data(), sizeof kept);
    const std::string values = entry.bytes.substr(sizeof kept);
    if (TIFFFindField(tiff, kept.tag, TIFF_ANY) == nullptr) {
        // libtiff keeps the name's address.
        static std::array<char, 4> name{"Tag"};
        const TIFFFieldInfo info{kept.tag, TIFF_VARIABLE2, TIFF_VARIABLE2, kept.type, FIELD_CUSTOM, 1, 1, name.data()};
        TIFFMergeFieldInfo(tiff, &info, 1);
    }
    if (TIFFFieldPassCount(TIFFFieldWithTag(tiff, kept.tag)) != 0)
        TIFFSetField(tiff, kept.tag,
                     static_cast<std::uint32_t>(values.size() / static_cast<size_t>(TIFFDataWidth(kept.type))),
                     values.data());
    else
        TIFFSetField(tiff, kept.tag, values.c_str());
}

/// ImageJ's description is where programs look for the distance between slices, and for its unit.
std::string imageJDescription(const TexelSource& source, const std::string& kept)
{
    const size_t images = source.descriptor.levelExtent(0).depth;
    std::vector<std::string> lines =
        split(kept.starts_with("ImageJ=") ? kept : fmt::format("ImageJ=1.11a\nimages={0}\nslices={0}", images), "\n");
    std::erase_if(lines, [](const std::string& line) {
        return line.empty() || line.starts_with("unit=") || line.starts_with("spacing=");
    });
    if (const std::optional<Spacing>& spacing = source.tags.spacing) {
        lines.push_back(fmt::format("spacing={:.15g}", spacing->step[2]));
        if (!spacing->unit.empty())
            lines.push_back("unit=" + (spacing->unit == "µm" ? "um" : split(spacing->unit, "\n").front()));
    }
    return join(lines, "\n") + "\n";
}

} // namespace

size_t imageJCount(const TiffFile& tiff, std::string_view name)
{
    return parseUnsigned(imageJValue(tiff.text(TIFFTAG_IMAGEDESCRIPTION), name)).value_or(0);
}

void readTiffMetadata(const TiffFile& tiff, Decoder& decoder)
{
    Tags& tags = decoder.tags;
    const std::string description = tiff.text(TIFFTAG_IMAGEDESCRIPTION);
    const QXmlStreamAttributes ome = omePixels(description);
    std::uint32_t profileBytes = 0;
    if (const char* profile = nullptr; TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &profileBytes, &profile) != 0)
        adoptIccProfile({profile, profileBytes}, tags);
    tags.spacing = tiffSpacing(tiff, description, ome);

    std::vector<std::string> lost;
    std::vector<MetadataEntry> entries = otherTiffTags(tiff, lost);
    if (!lost.empty())
        tags.source.omitted.push_back({Omission::Kind::Metadata, "the tags " + joinAsSentence(lost)});
    const size_t channels = std::max<size_t>(ome.value("SizeC").toULongLong(), imageJCount(tiff, "channels"));
    const bool isPlainStack = description.starts_with("ImageJ=") && channels <= 1 && imageJCount(tiff, "frames") <= 1 &&
                              imageJValue(description, "min").empty();
    const bool isPlainShape = description.starts_with("{\"shape\":") && std::ranges::count(description, ':') == 1;
    if (description.starts_with(kTiffColorSpaceNote)) {
        const bool isSrgb = description.ends_with("srgb");
        tags = isSrgb ? withTransfer(tags, {ColorSpace::Srgb}) : withTransfer(tags, {});
        // Version 1 called all linear that it did not know to be sRGB.
        tags.isGuessed = !isSrgb && decoder.descriptor.format == Format(Encoding::Unorm16, 4);
        if (!isSrgb && decoder.descriptor.format.channels() == 1)
            tags = withContent(tags, Content::Data, decoder.descriptor.format);
    } else if (!description.empty() && !isPlainStack && !isPlainShape) {
        const bool hasSizes = description.starts_with("ImageJ=") || description.starts_with('{') || !ome.empty();
        entries.push_back({std::string(kTiffDescriptionName), description, hasSizes});
    }
    if (isWideGray(decoder.descriptor.format) &&
        tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE) {
        entries.push_back({std::string(kTiffWhiteIsZero)});
        decoder.notes.emplace_back("The file says that 0 stands for white. Its numbers are loaded as they are.");
    }
    keepMetadata(std::move(entries), decoder);
    if (const std::string software = tiff.text(TIFFTAG_SOFTWARE); software.starts_with(kTiffSoftware))
        adoptEmbeddedDescription(software.substr(kTiffSoftware.size()), decoder);
}

Descriptor describedTiffPages(size_t width, size_t height, size_t pages)
{
    return Descriptor::of(Shape::ThreeD, {width, height, pages}, 1, {Encoding::U8, 1});
}

void writeTiffMetadata(TIFF* tiff, const TexelSource& source, bool isFirstPage, const std::string& shape)
{
    const Tags& tags = source.tags;
    const Format format = source.descriptor.format;
    // Baseline TIFF requires a resolution.
    const Spacing spacing = tags.spacing.value_or(Spacing{});
    const bool hasTiffUnit = spacing.unit == "inch" || spacing.unit == "cm";
    const int unit = spacing.unit == "inch" ? RESUNIT_INCH : RESUNIT_CENTIMETER;
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / spacing.step[0]);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / spacing.step[1]);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, hasTiffUnit ? unit : RESUNIT_NONE);
    if (tags.source.metadata && isWideGray(format) &&
        std::ranges::count(*tags.source.metadata, kTiffWhiteIsZero, &MetadataEntry::name) > 0)
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    if (!isFirstPage)
        return;

    TIFFSetField(tiff, TIFFTAG_SOFTWARE, fmt::format("{}{}", kTiffSoftware, embeddedDescription(source)).c_str());
    // Without a profile, programs take floats as linear and bytes as sRGB.
    const bool isUsual =
        tags.primaries == kSrgbPrimaries &&
        (texel::isFloat(format.encoding()) ? tags.isLinear() : tags.isSrgb() && format.plane(0).bytes == 4);
    if (tags.isColor() && !tags.isGuessed && !isUsual && format.channels() == 4 && fitsIccProfile(tags)) {
        const std::string profile = iccProfileOf(tags);
        TIFFSetField(tiff, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
    }
    std::string description;
    for (const MetadataEntry& entry : metadataToWrite(source)) {
        if (entry.name == kTiffDescriptionName)
            description = entry.bytes;
        else if (entry.name != kTiffWhiteIsZero)
            setKeptTiffTag(tiff, entry);
    }
    // A description that was kept gives the axes too.
    if (!shape.empty() && !description.starts_with("ImageJ=") && !description.starts_with('<'))
        description = shape;
    const bool needsImageJ = tags.spacing && format.channels() == 1 && (!hasTiffUnit || source.descriptor.depth > 1);
    if (description.starts_with("ImageJ=") || (description.empty() && needsImageJ))
        description = imageJDescription(source, description);
    if (!description.empty())
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
}

} // namespace tb
