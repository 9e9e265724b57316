// Radiance HDR. stb_image is not used for it: it reads a truncated file as black, takes one of the eight orientations,
// and counts bytes in an int, which a 16k panorama overflows.

#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"

#include <cmath>
#include <cstring>

namespace tb {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

/// Each of the four components on its own, as runs and literals.
Result<void> readRadianceRuns(ByteStream& stream, std::span<Rgbe> row)
{
    for (size_t component = 0; component < 4; ++component) {
        for (size_t x = 0; x < row.size();) {
            const std::uint8_t code = TB_TRY(stream.readByte());
            const bool isRun = code > 128;
            const size_t count = isRun ? code - 128 : code;
            if (count == 0 || count > row.size() - x)
                return fail(ErrorKind::DamagedFile, "A run passes the end of its row, at byte {}.", stream.offset());
            std::array<std::uint8_t, 128> values;
            TB_TRY(stream.read(std::as_writable_bytes(std::span(values).first(isRun ? 1 : count))));
            for (size_t i = 0; i < count; ++i)
                row[x++][component] = values[isRun ? 0 : i];
        }
    }
    return {};
}

Result<void> readRadianceRow(ByteStream& stream, std::span<Rgbe> row)
{
    size_t repeatShift = 0;
    for (size_t x = 0; x < row.size();) {
        Rgbe pixel{};
        TB_TRY(stream.read(std::as_writable_bytes(std::span(pixel))));
        if (x == 0 && pixel[0] == 2 && pixel[1] == 2 && pixel[2] < 128 && row.size() >= 8 && row.size() < 32768) {
            if (pixel[2] * size_t{256} + pixel[3] != row.size())
                return fail(ErrorKind::DamagedFile, "A row has the wrong length, at byte {}.", stream.offset());
            return readRadianceRuns(stream, row);
        }
        // The older compression: (1, 1, 1, n) repeats the pixel before, and successive ones are digits in base 256.
        if (x > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1) {
            const size_t count = size_t{pixel[3]} << repeatShift;
            if (repeatShift > 24 || count > row.size() - x)
                return fail(ErrorKind::DamagedFile, "A run passes the end of its row, at byte {}.", stream.offset());
            std::fill_n(row.subspan(x).begin(), count, row[x - 1]);
            x += count;
            repeatShift += 8;
        } else {
            row[x++] = pixel;
            repeatShift = 0;
        }
    }
    return {};
}

Result<void> decodeRadiance(ByteStream stream, const TexelSink& sink, const Descriptor& descriptor,
                            const std::array<float, 3>& gains)
{
    std::array<float, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent)
        scales[exponent] = std::ldexp(1.F, exponent - 136);
    std::vector<Rgbe> row(descriptor.width);
    return decodeRows(sink, descriptor, RowOrder::TopDown, [&](MutableBytes bytes) -> Result<void> {
        TB_TRY(readRadianceRow(stream, row));
        for (size_t x = 0; x < row.size(); ++x) {
            const auto value = [&](size_t c) { return static_cast<float>(row[x][c]) * scales[row[x][3]] * gains[c]; };
            const std::array<float, 4> texel{value(0), value(1), value(2), 1};
            std::memcpy(&bytes[x * sizeof texel], texel.data(), sizeof texel);
        }
        return {};
    });
}

/// Returns what undoes the factors that programs have applied to each channel, which multiply where there are several.
std::array<float, 3> readRadianceVariables(std::string_view header, bool keepValues, Decoder& decoder)
{
    std::array<float, 3> gains{1, 1, 1};
    std::vector<MetadataEntry> kept;
    std::string description;
    for (const std::string& line : split(header, "\n")) {
        const std::string name = line.substr(0, line.find('='));
        const std::string value = line.substr(std::min(name.size() + 1, line.size()));
        std::vector<float> numbers;
        for (const std::string& word : split(value, " \t")) {
            if (const auto number = parseReal(word))
                numbers.push_back(static_cast<float>(*number));
        }
        if (!keepValues &&
            ((name == "EXPOSURE" && numbers.size() == 1) || (name == "COLORCORR" && numbers.size() == 3))) {
            for (size_t c = 0; c < gains.size(); ++c)
                gains[c] /= std::isnormal(numbers[c % numbers.size()]) ? std::abs(numbers[c % numbers.size()]) : 1;
        } else if (name == "PRIMARIES" && numbers.size() == 8) {
            std::ranges::copy(numbers, decoder.tags.primaries.begin());
            decoder.tags.primaries = recognizedPrimaries(decoder.tags.primaries);
        } else if (name == kEmbeddedDescriptionKey) {
            description = value;
        } else if (!line.empty() && !line.starts_with("#?") && name != "FORMAT") {
            kept.push_back({"header lines", line, name == "VIEW"});
        }
    }
    keepMetadata(std::move(kept), decoder);
    if (!description.empty())
        adoptEmbeddedDescription(description, decoder);
    return gains;
}

Result<Decoder> openRadiance(const InputFile& file, const ReadOptions& options)
{
    const std::string head = TB_TRY(file.head(64 * kKiB));
    const size_t blankLine = std::min(head.find("\n\n"), head.find("\n\r\n"));
    const size_t sizeLine = blankLine == std::string::npos ? blankLine : head.find('\n', blankLine + 1) + 1;
    const size_t sizeLineEnd = head.find('\n', sizeLine);
    if (sizeLineEnd == std::string::npos)
        return fail(ErrorKind::DamagedFile, "The header is truncated: it ends before the image's size.");
    if (head.find("FORMAT=32-bit_rle_xyze") < blankLine)
        return fail(ErrorKind::UnsupportedFile, "It holds CIE XYZ, not RGB. Convert it with Radiance's ra_xyze -r.");

    // "-Y 512 +X 1024": the direction and count of the rows, then of the texels in a row. Y points up.
    std::vector<std::string> words = split(std::string_view(head).substr(sizeLine, sizeLineEnd - sizeLine), " ");
    std::erase(words, "");
    words.resize(4);
    const size_t rows = parseUnsigned(words[1]).value_or(0);
    const size_t columns = parseUnsigned(words[3]).value_or(0);
    const bool transposed = words[0].ends_with('X');
    const std::string& xAxis = words[transposed ? 0 : 2];
    const std::string& yAxis = words[transposed ? 2 : 0];
    if (rows == 0 || columns == 0 || (xAxis != "+X" && xAxis != "-X") || (yAxis != "+Y" && yAxis != "-Y"))
        return fail(ErrorKind::DamagedFile, "The header does not give a size such as \"-Y 512 +X 1024\".");
    constexpr size_t kMostTexelsPerByte = 4096;
    TB_TRY(checkPlausibleSize(file, {columns, rows, 1}, checkedProduct(rows, columns), kMostTexelsPerByte));
    TB_TRY(file.require(sizeLineEnd + 1, checkedProduct(rows, sizeof(Rgbe))));

    const Descriptor descriptor = imageDescriptor(columns, rows, {Encoding::F32, 4});
    Decoder decoder{descriptor, lightTags(), {xAxis == "-X", yAxis == "+Y", transposed}};
    const std::array<float, 3> gains =
        readRadianceVariables(std::string_view(head).substr(0, blankLine), options.keepValues, decoder);
    decoder.decode = [=, start = sizeLineEnd + 1](const InputFile& input, const TexelSink& sink) {
        return decodeRadiance({input, start}, sink, descriptor, gains);
    };
    return decoder;
}

} // namespace

Reader radianceReader()
{
    return {
        "Radiance HDR", {".hdr", ".rgbe"}, [](std::string_view head) { return head.starts_with("#?"); }, openRadiance};
}

} // namespace tb
