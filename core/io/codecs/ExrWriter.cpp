#include "io/codecs/Codecs.h"
#include "io/codecs/ExrSupport.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>

namespace tb {
namespace {

class ExrOutputStream final : public Imf::OStream {
public:
    explicit ExrOutputStream(tb::OutputFile& file) : Imf::OStream("output"), m_file(file) {}

    void write(const char* data, int count) override
    {
        if (const auto written = m_file.write(std::string_view(data, static_cast<size_t>(count))); !written)
            throw std::runtime_error(written.error().cause);
    }
    std::uint64_t tellp() override { return static_cast<std::uint64_t>(ftello(m_file.stream())); }
    void seekp(std::uint64_t position) override
    {
        if (fseeko(m_file.stream(), static_cast<off_t>(position), SEEK_SET) != 0)
            throw std::system_error(errno, std::generic_category());
    }

private:
    tb::OutputFile& m_file;
};

std::vector<std::string> exrChannelNames(const TexelSource& source)
{
    switch (source.descriptor.format.channels()) {
    case 1: return {"Y"};
    case 2: return {source.tags.grayAlpha ? "Y" : "R", source.tags.grayAlpha ? "A" : "G"};
    default: return {"R", "G", "B", "A"};
    }
}

Result<void> encodeExr(OutputFile& file, const TexelSource& source)
{
    const Format format = source.descriptor.format;
    const texel::Int3 size = forKernels(source.descriptor.size());
    const std::vector<std::string> names = exrChannelNames(source);
    Imf::Header header(size.x, size.y);
    header.compression() = Imf::ZIP_COMPRESSION;
    // Deflate's higher levels cost much time and gain little on floats.
    header.zipCompressionLevel() = 1;
    for (const std::string& name : names)
        header.channels().insert(name, Imf::Channel(exrPixelType(format)));

    ExrOutputStream stream(file);
    Imf::OutputFile output(stream, header);
    return encodeSlabs(source, wholeLevel(source.descriptor),
                       [&](const Slab& slab, MutableBytes bytes) -> Result<void> {
                           const auto top = static_cast<int>(slab.region.y);
                           const auto rows = static_cast<int>(slab.region.size.height);
                           output.setFrameBuffer(
                               exrFrameBuffer(format, names, bytes.data(), {{0, top}, {size.x - 1, top + rows - 1}}));
                           output.writePixels(rows);
                           return {};
                       });
}

Result<Format> exrStoredFormat(Format format, const Tags& /*tags*/)
{
    const Format plain = format.decoded();
    const bool native = plain.encoding() == Encoding::F16 || plain.encoding() == Encoding::U32;
    return native ? plain : Format(Encoding::F32, plain.channels());
}

} // namespace

Encoder exrEncoder()
{
    return {"EXR",
            {".exr"},
            Encoder::Holds::OneImage,
            Encoder::Expects::Linear,
            exrStoredFormat,
            [](OutputFile& file, const TexelSource& source) {
                return callOpenExr(ErrorKind::WriteFailed, [&] { return encodeExr(file, source); });
            }};
}

} // namespace tb
