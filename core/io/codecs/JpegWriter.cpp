#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/IccProfile.h"
#include "io/codecs/JpegErrors.h"

namespace tb {
namespace {

Result<void> encodeJpeg(OutputFile& file, const TexelSource& source)
{
    const Extent size = source.descriptor.size();
    const int channels = source.descriptor.format.channels();
    const Tags& tags = source.tags;
    const bool isSrgb = tags.isSrgb() && tags.primaries == kSrgbPrimaries;
    const bool hasProfile = tags.isColor() && !tags.isGuessed && !isSrgb && channels == 4 && fitsIccProfile(tags);
    const std::string profile = hasProfile ? iccProfileOf(tags) : "";
    // The first byte of each is its marker.
    std::vector<MetadataEntry> markers = metadataToWrite(source);
    if (needsDescription(tags, tags.alpha) || (!isSrgb && !hasProfile))
        markers.push_back({{},
                           fmt::format("{}{} {}", static_cast<char>(JPEG_COM), kEmbeddedDescriptionKey,
                                       embeddedDescription(source))});
    JpegErrors errors(ErrorKind::WriteFailed);
    jpeg_compress_struct codec{};
    codec.err = &errors;
    const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&codec, jpeg_destroy_compress);
    TB_TRY(errors.guard.run([&] {
        jpeg_create_compress(&codec);
        jpeg_stdio_dest(&codec, file.stream());
        codec.image_width = static_cast<JDIMENSION>(size.width);
        codec.image_height = static_cast<JDIMENSION>(size.height);
        codec.input_components = channels;
        codec.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_EXT_RGBX;
        jpeg_set_defaults(&codec);
        jpeg_set_quality(&codec, 95, TRUE);
        // Chroma at full resolution: textures are looked at texel by texel.
        codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&codec, TRUE);
        for (const MetadataEntry& marker : markers) {
            const auto* bytes = reinterpret_cast<const JOCTET*>(marker.bytes.data());
            jpeg_write_marker(&codec, bytes[0], bytes + 1, static_cast<unsigned>(marker.bytes.size() - 1));
        }
        if (hasProfile)
            jpeg_write_icc_profile(&codec, reinterpret_cast<const JOCTET*>(profile.data()),
                                   static_cast<unsigned>(profile.size()));
    }));
    TB_TRY(encodeRows(source, [&](MutableBytes bytes) {
        auto* row = reinterpret_cast<JSAMPROW>(bytes.data());
        return errors.guard.run([&] { jpeg_write_scanlines(&codec, &row, 1); });
    }));
    return errors.guard.run([&] { jpeg_finish_compress(&codec); });
}

/// Few programs heed a profile for linear light, and none for gray, so such color becomes sRGB.
Result<FileStorage> storeAsJpeg(const Descriptor& descriptor, const Tags& tags)
{
    const Format plain = descriptor.format.decoded();
    const Format format(Encoding::Unorm8, tags.colorChannels(plain) == 1 ? 1 : 4);
    const bool keepsCurve = tags.isLinear() ? tags.isGuessed && !texel::isFloat(plain.encoding())
                                            : format.channels() == 4 && fitsIccProfile(tags);
    return FileStorage{holdsNumbers(plain, tags) ? format.asIntegers() : format, keepsCurve ? tags : asSrgb(tags)};
}

} // namespace

Encoder jpegEncoder()
{
    return {"JPEG",
            {".jpg", ".jpeg"},
            Encoder::Holds::OneImage,
            {.meaning = true,
             .geometry = true,
             .fourthChannel = false,
             .everyBit = false,
             .largestSide = JPEG_MAX_DIMENSION},
            storeAsJpeg,
            encodeJpeg};
}

} // namespace tb
