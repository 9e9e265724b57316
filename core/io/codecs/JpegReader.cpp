#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"
#include "io/codecs/Exif.h"
#include "io/codecs/IccProfile.h"
#include "io/codecs/JpegErrors.h"

namespace tb {
namespace {

class JpegInput : jpeg_source_mgr {
public:
    explicit JpegInput(const InputFile& file) : jpeg_source_mgr{}, m_file(file)
    {
        init_source = term_source = [](j_decompress_ptr) {};
        resync_to_restart = jpeg_resync_to_restart;
        fill_input_buffer = [](j_decompress_ptr codec) -> boolean {
            auto& self = *static_cast<JpegInput*>(codec->src);
            self.m_errors.guard.leaveUnless([&] { return self.refill(); });
            return TRUE;
        };
        skip_input_data = [](j_decompress_ptr codec, long count) {
            auto& self = *static_cast<JpegInput*>(codec->src);
            const auto wanted = static_cast<size_t>(std::max(count, 0L));
            const size_t buffered = std::min(wanted, self.bytes_in_buffer);
            self.next_input_byte += buffered;
            self.bytes_in_buffer -= buffered;
            self.m_offset += wanted - buffered;
        };
        m_codec.err = &m_errors;
    }
    ~JpegInput() { jpeg_destroy_decompress(&m_codec); }
    JpegInput(const JpegInput&) = delete;
    JpegInput& operator=(const JpegInput&) = delete;

    Result<Decoder> readHeader()
    {
        TB_TRY(m_errors.guard.run([&] {
            jpeg_create_decompress(&m_codec);
            m_codec.src = this;
            for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2, JPEG_APP0 + 13, JPEG_COM})
                jpeg_save_markers(&m_codec, marker, 0xffff);
            jpeg_read_header(&m_codec, TRUE);
        }));
        // Huffman coding spends at least a bit on each 8x8 block; the margin is for arithmetic coding.
        constexpr size_t kMostTexelsPerByte = size_t{8} * 64 * 16;
        const Extent size{m_codec.image_width, m_codec.image_height, 1};
        TB_TRY(checkPlausibleSize(m_file, size, size.width * size.height, kMostTexelsPerByte));

        const bool isGray = m_codec.out_color_space == JCS_GRAYSCALE;
        Decoder decoder{imageDescriptor(size.width, size.height, {Encoding::Unorm8, isGray ? 1 : 4}), pictureTags()};
        if (m_codec.out_color_space == JCS_CMYK)
            omitInks(decoder.tags, decoder.notes);
        else if (!isGray)
            m_codec.out_color_space = JCS_EXT_RGBA;
        readMarkers(decoder);
        return decoder;
    }

    Result<void> decode(const TexelSink& sink)
    {
        const Descriptor descriptor = TB_TRY(readHeader()).descriptor;
        TB_TRY(m_errors.guard.run([&] { jpeg_start_decompress(&m_codec); }));
        return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes bytes) -> Result<void> {
            auto* row = reinterpret_cast<JSAMPROW>(bytes.data());
            TB_TRY(m_errors.guard.run([&] { jpeg_read_scanlines(&m_codec, &row, 1); }));
            if (m_codec.out_color_space == JCS_CMYK)
                cmykToRgba({row, bytes.size()});
            return {};
        });
    }

private:
    void readMarkers(Decoder& decoder) const
    {
        constexpr std::string_view kExif("Exif\0\0", 6);
        constexpr std::string_view kProfile("ICC_PROFILE\0", 12);
        const std::string ownKey = fmt::format("{} ", kEmbeddedDescriptionKey);
        std::string profile;
        std::string description;
        std::vector<MetadataEntry> kept;
        for (jpeg_saved_marker_ptr marker = m_codec.marker_list; marker != nullptr; marker = marker->next) {
            const std::string data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.starts_with(kExif)) {
                decoder.orientation = orientationFromExif(data.substr(kExif.size()));
                kept.push_back({"EXIF", static_cast<char>(marker->marker) + std::string(kExif) +
                                            withUprightExif(data.substr(kExif.size()))});
            } else if (data.starts_with(kProfile)) {
                // Each piece has its number and their count first.
                profile += data.substr(std::min(kProfile.size() + 2, data.size()));
            } else if (data.starts_with(ownKey)) {
                description = data.substr(ownKey.size());
            } else if (marker->marker != JPEG_APP0 + 2) {
                kept.push_back(
                    {marker->marker == JPEG_COM ? "comment" : fmt::format("APP{}", marker->marker - JPEG_APP0),
                     static_cast<char>(marker->marker) + data});
            } else if (data.starts_with("MPF")) {
                decoder.tags.source.omitted.push_back({Omission::Kind::Metadata, "attached pictures"});
            }
        }
        adoptIccProfile(profile, decoder.tags);
        keepMetadata(std::move(kept), decoder);
        if (!description.empty())
            adoptEmbeddedDescription(description, decoder);
    }

    Result<void> refill()
    {
        TB_TRY(m_file.require(m_offset, 1));
        next_input_byte = m_buffer.data();
        bytes_in_buffer = std::min(m_buffer.size(), m_file.size() - m_offset);
        const size_t start = std::exchange(m_offset, m_offset + bytes_in_buffer);
        return m_file.read(start, std::as_writable_bytes(std::span(m_buffer).first(bytes_in_buffer)));
    }

    /// Files with Adobe's marker store what the inks leave over rather than the inks.
    void cmykToRgba(std::span<JSAMPLE> row) const
    {
        const auto leftOver = [&](JSAMPLE sample) { return m_codec.saw_Adobe_marker != 0 ? sample : 255 - sample; };
        for (size_t i = 0; i < row.size(); i += 4) {
            for (size_t c = 0; c < 3; ++c)
                row[i + c] = static_cast<JSAMPLE>((leftOver(row[i + c]) * leftOver(row[i + 3]) + 127) / 255);
            row[i + 3] = 255;
        }
    }

    const InputFile& m_file;
    size_t m_offset = 0;
    std::vector<JOCTET> m_buffer = std::vector<JOCTET>(64 * kKiB);
    JpegErrors m_errors{ErrorKind::DamagedFile};
    jpeg_decompress_struct m_codec{};
};

Result<Decoder> openJpeg(const InputFile& file, const ReadOptions& /*options*/)
{
    Decoder decoder = TB_TRY(JpegInput(file).readHeader());
    decoder.decode = [](const InputFile& input, const TexelSink& sink) { return JpegInput(input).decode(sink); };
    return decoder;
}

} // namespace

Reader jpegReader()
{
    return {
        "JPEG", {".jpg", ".jpeg"}, [](std::string_view head) { return head.starts_with("\xff\xd8\xff"); }, openJpeg};
}

} // namespace tb
