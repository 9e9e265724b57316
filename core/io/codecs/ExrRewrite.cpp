// Saves one layer of an EXR file together with the layers and parts that were never loaded.

#include "io/codecs/ExrAttributes.h"
#include "io/codecs/ExrSupport.h"

#include <ImfChannelList.h>
#include <ImfDeepScanLineInputPart.h>
#include <ImfDeepScanLineOutputPart.h>
#include <ImfDeepTiledInputPart.h>
#include <ImfDeepTiledOutputPart.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>

#include <algorithm>

namespace tb {
namespace {

class ExrOutputStream : public Imf::OStream {
public:
    explicit ExrOutputStream(OutputFile& file) : Imf::OStream("the file"), m_file(file.stream()) {}

    void write(const char* bytes, int count) override
    {
        check(std::fwrite(bytes, 1, static_cast<size_t>(count), m_file) == static_cast<size_t>(count));
    }
    std::uint64_t tellp() override { return static_cast<std::uint64_t>(ftello(m_file)); }
    void seekp(std::uint64_t position) override { check(fseeko(m_file, static_cast<off_t>(position), SEEK_SET) == 0); }

private:
    static void check(bool succeeded)
    {
        if (!succeeded)
            throw std::system_error(errno, std::generic_category());
    }

    std::FILE* m_file;
};

template <class Input, class Output>
void copyExrPartAs(Imf::MultiPartInputFile& input, Imf::MultiPartOutputFile& output, int part)
{
    Input from(input, part);
    Output(output, part).copyPixels(from);
}

/// Without decoding it.
void copyExrPart(Imf::MultiPartInputFile& input, Imf::MultiPartOutputFile& output, int part)
{
    const std::string& type = input.header(part).type();
    if (type == Imf::DEEPSCANLINE)
        copyExrPartAs<Imf::DeepScanLineInputPart, Imf::DeepScanLineOutputPart>(input, output, part);
    else if (type == Imf::DEEPTILE)
        copyExrPartAs<Imf::DeepTiledInputPart, Imf::DeepTiledOutputPart>(input, output, part);
    else if (type == Imf::TILEDIMAGE)
        copyExrPartAs<Imf::TiledInputPart, Imf::TiledOutputPart>(input, output, part);
    else
        copyExrPartAs<Imf::InputPart, Imf::OutputPart>(input, output, part);
}

/// Scan lines under a compression that loses nothing.
Imf::Header rewrittenExrHeader(Imf::Header header, const TexelSource& source)
{
    header.erase("tiles");
    header.erase("chunkCount");
    header.erase("preview");
    header.setType(Imf::SCANLINEIMAGE);
    header.lineOrder() = Imf::INCREASING_Y;
    header.compression() = header.compression() > Imf::PIZ_COMPRESSION ? Imf::ZIP_COMPRESSION : header.compression();
    writeExrAttributes(source, header);
    for (const std::string& name : exrChannelNames(source)) {
        if (!name.empty())
            header.channels().insert(name, Imf::Channel(exrPixelType(source.descriptor.format)));
    }
    return header;
}

Result<void> mergeExrPart(Imf::InputPart input, Imf::OutputPart output, const TexelSource& source)
{
    constexpr size_t kBandRows = 256;
    constexpr size_t kLargestSampleBytes = 4;
    const Extent size = source.descriptor.size();
    const std::vector<std::string> ours = exrChannelNames(source);
    const Imf::ChannelList& channels = input.header().channels();
    size_t count = 0;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel)
        ++count;
    const size_t planeBytes = size.width * std::min(kBandRows, size.height) * kLargestSampleBytes;
    const HostBuffer planes = TB_TRY(HostBuffer::allocate(checkedProduct(planeBytes, count + 4)));
    const auto bandOf = [](Imath::Box2i window, const Region& band) {
        window.min.y += static_cast<int>(band.y);
        window.max.y = window.min.y + static_cast<int>(band.size.height) - 1;
        return window;
    };

    for (size_t top = 0; top < size.height; top += kBandRows) {
        const Region band{0, 0, top, 0, {size.width, std::min(kBandRows, size.height - top), 1}};
        const Imath::Box2i from = bandOf(input.header().dataWindow(), band);
        const Imath::Box2i to = bandOf(output.header().dataWindow(), band);
        TB_TRY(source.read(band, planes.bytes().first(packedBytes(source.descriptor.format, band.size))));
        Imf::FrameBuffer read;
        Imf::FrameBuffer written = exrFrameBuffer(source.descriptor.format, ours, planes.data(), to);
        std::byte* plane = planes.data() + 4 * planeBytes;
        for (auto channel = channels.begin(); channel != channels.end(); ++channel, plane += planeBytes) {
            if (std::ranges::count(ours, channel.name()) > 0)
                continue;
            const Imf::Channel& c = channel.channel();
            read.insert(channel.name(), Imf::Slice::Make(c.type, plane, from, 0, 0, c.xSampling, c.ySampling));
            written.insert(channel.name(), Imf::Slice::Make(c.type, plane, to, 0, 0, c.xSampling, c.ySampling));
        }
        if (read.begin() != read.end()) {
            input.setFrameBuffer(read);
            input.readPixels(from.min.y, from.max.y);
        }
        output.setFrameBuffer(written);
        output.writePixels(static_cast<int>(band.size.height));
    }
    return {};
}

} // namespace

Result<void> rewriteExr(OutputFile& file, const TexelSource& source)
{
    const Provenance& provenance = source.tags.source;
    Imf::MultiPartInputFile input(provenance.path.c_str());
    const texel::Int3 size = forKernels(source.descriptor.size());
    if (provenance.part >= input.parts() ||
        input.header(provenance.part).dataWindow().size() != Imath::V2i(size.x - 1, size.y - 1))
        return fail(ErrorKind::UnreadableFile,
                    "The other layers come from {}, which has changed its size. Open it again.", provenance.path);
    std::vector<Imf::Header> headers;
    headers.reserve(static_cast<size_t>(input.parts()));
    for (int part = 0; part < input.parts(); ++part)
        headers.push_back(part == provenance.part ? rewrittenExrHeader(input.header(part), source)
                                                  : input.header(part));
    ExrOutputStream stream(file);
    Imf::MultiPartOutputFile output(stream, headers.data(), input.parts(), true);
    for (int part = 0; part < input.parts(); ++part) {
        if (part == provenance.part)
            TB_TRY(mergeExrPart({input, part}, {output, part}, source));
        else
            copyExrPart(input, output, part);
    }
    return {};
}

} // namespace tb
