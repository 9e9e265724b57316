#include "io/codecs/Codecs.h"
#include "io/codecs/JpegErrors.h"

namespace tb {
namespace {

Result<void> encodeJpeg(OutputFile& file, const TexelSource& source)
{
    const Extent size = source.descriptor.size();
    const int channels = source.descriptor.format.channels();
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
    }));
    TB_TRY(encodeRows(source, [&](MutableBytes bytes) {
        auto* row = reinterpret_cast<JSAMPROW>(bytes.data());
        return errors.guard.run([&] { jpeg_write_scanlines(&codec, &row, 1); });
    }));
    return errors.guard.run([&] { jpeg_finish_compress(&codec); });
}

Result<Format> jpegFormatFor(Format format, const Tags& tags)
{
    return Format(Encoding::Unorm8, tags.colorChannels(format.decoded()) == 1 ? 1 : 4);
}

} // namespace

Encoder jpegEncoder()
{
    return {"JPEG",
            {".jpg", ".jpeg"},
            Encoder::Holds::OneImage,
            Encoder::Expects::Srgb,
            jpegFormatFor,
            encodeJpeg,
            "JPEG is lossy, and has no alpha channel."};
}

} // namespace tb
