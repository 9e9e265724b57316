#include "io/codecs/Codecs.h"
#include "io/codecs/Embedded.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// Rounds to the nearest mantissa, as readers take it without adding a half. Negative values and NaN become 0.
std::array<char, 4> toRgbe(const std::byte* texel)
{
    constexpr float kLargestRgbe = 0x1.fep126F;
    std::array<float, 3> rgb{};
    std::memcpy(rgb.data(), texel, sizeof rgb);
    for (float& value : rgb)
        value = texel::clampTo(value, 0.F, kLargestRgbe);
    const float brightest = std::ranges::max(rgb);
    if (brightest < 1e-32F)
        return {};
    int exponent = 0;
    if (std::frexp(brightest, &exponent) * 256 >= 255.5F)
        ++exponent;
    const auto mantissa = [&](float value) { return static_cast<char>(std::lround(std::ldexp(value, 8 - exponent))); };
    return {mantissa(rgb[0]), mantissa(rgb[1]), mantissa(rgb[2]), static_cast<char>(exponent + 128)};
}

void appendRadianceRuns(std::string_view component, std::string& output)
{
    constexpr size_t kLongest = 127;
    const auto runAt = [&](size_t x) {
        return std::min(component.substr(x, kLongest).find_first_not_of(component[x]),
                        std::min(kLongest, component.size() - x));
    };
    for (size_t x = 0; x < component.size();) {
        if (const size_t run = runAt(x); run >= 4) {
            output.append({static_cast<char>(128 + run), component[x]});
            x += run;
            continue;
        }
        size_t end = x + 1;
        while (end < component.size() && end - x < kLongest && runAt(end) < 4)
            ++end;
        output.append(1, static_cast<char>(end - x)).append(component.substr(x, end - x));
        x = end;
    }
}

Result<void> encodeRadiance(OutputFile& file, const TexelSource& source)
{
    const Extent size = source.descriptor.size();
    std::string header = "#?RADIANCE\n";
    for (const MetadataEntry& line : metadataToWrite(source))
        header += line.bytes + '\n';
    if (source.tags.primaries != kSrgbPrimaries)
        header += fmt::format("PRIMARIES={}\n", fmt::join(source.tags.primaries, " "));
    // Some programs read header lines into a short buffer, so this long one is kept to where it is needed.
    if (!source.tags.isColor() || !source.tags.isLinear() || source.tags.spacing || source.tags.windows)
        header += fmt::format("{}={}\n", kEmbeddedDescriptionKey, embeddedDescription(source));
    TB_TRY(file.write(fmt::format("{}FORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", header, size.height, size.width)));
    // The format has run-length coding only for these widths.
    const bool compressed = size.width >= 8 && size.width < 32768;
    std::string samples(4 * size.width, '\0');
    return encodeRows(source, [&](MutableBytes row) {
        for (size_t x = 0; x < size.width; ++x) {
            const std::array<char, 4> rgbe = toRgbe(&row[x * 4 * sizeof(float)]);
            for (size_t c = 0; c < 4; ++c)
                samples[compressed ? c * size.width + x : x * 4 + c] = rgbe[c];
        }
        if (!compressed)
            return file.write(samples);
        std::string output{2, 2, static_cast<char>(size.width / 256), static_cast<char>(size.width % 256)};
        for (size_t c = 0; c < 4; ++c)
            appendRadianceRuns(std::string_view(samples).substr(c * size.width, size.width), output);
        return file.write(output);
    });
}

} // namespace

Encoder radianceEncoder()
{
    return {"Radiance HDR",
            {".hdr"},
            Encoder::Holds::OneImage,
            {.meaning = true, .geometry = true, .fourthChannel = false, .everyBit = false, .negativeFloats = false},
            [](const Descriptor&, const Tags& tags) -> Result<FileStorage> {
                return FileStorage{{Encoding::F32, 4}, withTransfer(tags, {})};
            },
            encodeRadiance};
}

} // namespace tb
