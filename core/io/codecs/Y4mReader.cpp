// YUV4MPEG2: a line of parameters, and then planar frames that each follow a line of their own.

#include "io/StoredFormat.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Video.h"

namespace tb {
namespace {

/// Moves `offset` past its end.
Result<std::string> readY4mLine(const InputFile& file, size_t& offset)
{
    constexpr size_t kLongestLine = 1024;
    std::string line(std::min(kLongestLine, file.size() - offset), '\0');
    TB_TRY(file.read(offset, std::as_writable_bytes(std::span(line))));
    const size_t end = line.find('\n');
    if (end == std::string::npos)
        return fail(ErrorKind::DamagedFile, "The file is truncated or damaged: the line at byte {} does not end.",
                    offset);
    offset += end + 1;
    return line.substr(0, end);
}

struct Y4mHeader {
    Extent size{0, 0, 1};
    std::string chroma = "420";
    Tags tags = pictureTags();
};

Y4mHeader parseY4mHeader(const std::string& line)
{
    Y4mHeader header;
    for (const std::string& word : split(line, " ")) {
        const std::string value = word.empty() ? "" : word.substr(1);
        if (word.starts_with('W'))
            header.size.width = parseUnsigned(value).value_or(0);
        else if (word.starts_with('H'))
            header.size.height = parseUnsigned(value).value_or(0);
        else if (word.starts_with('C'))
            header.chroma = value;
        else if (word == "XCOLORRANGE=FULL")
            header.tags.yuvRange = YuvRange::Full;
        else if (word.starts_with('F'))
            header.tags.source.omitted.push_back({Omission::Kind::Metadata, "a frame rate"});
    }
    return header;
}

Result<std::vector<size_t>> findY4mFrames(const InputFile& file, size_t offset, size_t frameBytes)
{
    std::vector<size_t> starts;
    while (offset < file.size() || starts.empty()) {
        if (!TB_TRY(readY4mLine(file, offset)).starts_with("FRAME"))
            return fail(ErrorKind::DamagedFile, "Frame {} does not begin where the header's size puts it.",
                        starts.size());
        TB_TRY(file.require(offset, frameBytes));
        starts.push_back(std::exchange(offset, offset + frameBytes));
    }
    return starts;
}

/// Gray is a picture of one channel, unless its samples do not fill their words.
Result<Decoder> openGrayY4m(const InputFile& file, size_t offset, const Y4mHeader& header)
{
    const size_t bits = parseUnsigned(header.chroma.substr(4)).value_or(8);
    const Format format(bits == 8 ? Encoding::Unorm8 : bits == 16 ? Encoding::Unorm16 : Encoding::U16, 1);
    const std::vector<size_t> starts = TB_TRY(findY4mFrames(file, offset, packedBytes(format, header.size)));
    Decoder decoder{
        Descriptor::of(starts.size() > 1 ? Shape::TwoDLayered : Shape::TwoD, header.size, starts.size(), format),
        bits % 8 == 0 ? header.tags : withContent(header.tags, Content::Data, format)};
    decoder.decode = [=, size = header.size](const InputFile& input, const TexelSink& sink) -> Result<void> {
        for (size_t index = 0; index < starts.size(); ++index)
            TB_TRY(decodeStored(input, sink, {format}, {0, 0, 0, index, size}, {starts[index]}));
        return {};
    };
    return decoder;
}

Result<Decoder> openY4m(const InputFile& file, const ReadOptions& options)
{
    size_t offset = 0;
    const Y4mHeader header = parseY4mHeader(TB_TRY(readY4mLine(file, offset)));
    if (header.size.height == 0)
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");
    TB_TRY(checkContainerDescriptor(imageDescriptor(header.size.width, header.size.height, {})));
    if (header.chroma.starts_with("mono"))
        return openGrayY4m(file, offset, header);

    // The kinds of 4:2:0 differ only in where chroma is sited.
    const std::string rest = header.chroma.substr(std::min<size_t>(3, header.chroma.size()));
    const bool isSiting = rest.empty() || rest == "jpeg" || rest == "mpeg2" || rest == "paldv";
    const std::optional<VideoLayout> layout =
        parseVideoLayout("yuv" + header.chroma.substr(0, 3) + (isSiting ? "p" : rest) + "-lsb");
    if (!layout)
        return fail(ErrorKind::UnsupportedFile, "Its samples are C{}, which Texelbench does not read.",
                    header.chroma.substr(0, 16));
    VideoFrames frames{*layout, header.size};
    size_t frameBytes = 0;
    for (const Extent plane : layout->planeBytes(header.size))
        frames.planes.push_back({std::exchange(frameBytes, frameBytes + plane.width * plane.height), plane.width});
    frames.starts = TB_TRY(findY4mFrames(file, offset, frameBytes));
    return openVideo(file, std::move(frames), header.tags, options);
}

} // namespace

Reader y4mReader()
{
    return {"YUV4MPEG2", {".y4m"}, [](std::string_view head) { return head.starts_with("YUV4MPEG2 "); }, openY4m};
}

} // namespace tb
