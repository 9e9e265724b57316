#include "io/codecs/GraphicsFormats.h"

#include "model/FormatNames.h"

#include <algorithm>

namespace tb {
namespace {

struct NamedGraphicsFormat {
    const char* name;
    std::uint32_t dxgi, vulkan, openGl;
    bool srgb = false;
};

// clang-format off
/// Stored as our format of this name, where three channels stand for RGB without alpha. Of two rows for one format, the
/// first is written.
constexpr NamedGraphicsFormat kNamedGraphicsFormats[] = {
    {"unorm8x1", 61, 9, 0x8229},   {"unorm8x2", 49, 16, 0x822b},  {"unorm8x3", 0, 23, 0x8051},   {"unorm8x4", 28, 37, 0x8058},
    {"snorm8x1", 63, 10, 0x8f94},  {"snorm8x2", 51, 17, 0x8f95},  {"snorm8x3", 0, 24, 0x8f96},   {"snorm8x4", 31, 38, 0x8f97},
    {"u8x1", 62, 13, 0x8232},      {"u8x2", 50, 20, 0x8238},      {"u8x3", 0, 27, 0x8d7d},       {"u8x4", 30, 41, 0x8d7c},
    {"i8x1", 64, 14, 0x8231},      {"i8x2", 52, 21, 0x8237},      {"i8x3", 0, 28, 0x8d8f},       {"i8x4", 32, 42, 0x8d8e},
    {"unorm16x1", 56, 70, 0x822a}, {"unorm16x2", 35, 77, 0x822c}, {"unorm16x3", 0, 84, 0x8054},  {"unorm16x4", 11, 91, 0x805b},
    {"snorm16x1", 58, 71, 0x8f98}, {"snorm16x2", 37, 78, 0x8f99}, {"snorm16x3", 0, 85, 0x8f9a},  {"snorm16x4", 13, 92, 0x8f9b},
    {"u16x1", 57, 74, 0x8234},     {"u16x2", 36, 81, 0x823a},     {"u16x3", 0, 88, 0x8d77},      {"u16x4", 12, 95, 0x8d76},
    {"i16x1", 59, 75, 0x8233},     {"i16x2", 38, 82, 0x8239},     {"i16x3", 0, 89, 0x8d89},      {"i16x4", 14, 96, 0x8d88},
    {"f16x1", 54, 76, 0x822d},     {"f16x2", 34, 83, 0x822f},     {"f16x3", 0, 90, 0x881b},      {"f16x4", 10, 97, 0x881a},
    {"u32x1", 42, 98, 0x8236},     {"u32x2", 17, 101, 0x823c},    {"u32x3", 7, 104, 0x8d71},     {"u32x4", 3, 107, 0x8d70},
    {"i32x1", 43, 99, 0x8235},     {"i32x2", 18, 102, 0x823b},    {"i32x3", 8, 105, 0x8d83},     {"i32x4", 4, 108, 0x8d82},
    {"f32x1", 41, 100, 0x822e},    {"f32x2", 16, 103, 0x8230},    {"f32x3", 6, 106, 0x8815},     {"f32x4", 2, 109, 0x8814},
    {"unorm8x1", 0, 15, 0x8fbd, true}, {"unorm8x2", 0, 22, 0x8fbe, true},
    {"unorm8x3", 0, 29, 0x8c41, true}, {"unorm8x4", 29, 43, 0x8c43, true},
    {"unorm1010102", 24, 64, 0x8059},
    {"bc1", 71, 133, 0x83f1}, {"bc1-srgb", 72, 134, 0x8c4d, true}, {"bc1", 70, 131, 0x83f0}, {"bc1-srgb", 0, 132, 0x8c4c, true},
    {"bc2", 74, 135, 0x83f2}, {"bc2-srgb", 75, 136, 0x8c4e, true}, {"bc3", 77, 137, 0x83f3}, {"bc3-srgb", 78, 138, 0x8c4f, true},
    {"bc4", 80, 139, 0x8dbb}, {"bc4-snorm", 81, 140, 0x8dbc},      {"bc5", 83, 141, 0x8dbd}, {"bc5-snorm", 84, 142, 0x8dbe},
    {"bc6h", 95, 143, 0x8e8f}, {"bc6h-signed", 96, 144, 0x8e8e},   {"bc7", 98, 145, 0x8e8c}, {"bc7-srgb", 99, 146, 0x8e8d, true},
    {"ayuv", 100, 0, 0}, {"y410", 101, 0, 0}, {"y416", 102, 0, 0}, {"nv12", 103, 0, 0}, {"p010", 104, 0, 0}, {"p016", 105, 0, 0},
    {"yuy2", 107, 1000156000, 0}, {"y210", 108, 1000156010, 0}, {"y216", 109, 1000156027, 0}, {"nv16", 130, 0, 0},
    // Typeless, depth, alpha-only and packed twins of the above.
    {"f32x4", 1, 0, 0}, {"f32x3", 5, 0, 0}, {"f16x4", 9, 0, 0}, {"f32x2", 15, 0, 0}, {"unorm1010102", 23, 0, 0},
    {"unorm8x4", 27, 51, 0}, {"snorm8x4", 0, 52, 0}, {"u8x4", 0, 55, 0}, {"i8x4", 0, 56, 0}, {"unorm8x4", 0, 57, 0, true},
    {"unorm16x2", 33, 0, 0}, {"f32x1", 39, 0, 0}, {"f32x1", 40, 126, 0x8cac}, {"unorm8x2", 48, 0, 0}, {"unorm16x1", 53, 0, 0},
    {"unorm16x1", 55, 124, 0x81a5}, {"unorm8x1", 60, 0, 0}, {"unorm8x1", 65, 1000470001, 0}, {"u8x1", 0, 127, 0x8d48},
    {"bc2", 73, 0, 0}, {"bc3", 76, 0, 0}, {"bc4", 79, 0, 0}, {"bc5", 82, 0, 0}, {"bc6h", 94, 0, 0}, {"bc7", 97, 0, 0},
};
// clang-format on

std::vector<GraphicsFormat> buildGraphicsFormats()
{
    std::vector<GraphicsFormat> all;
    for (const NamedGraphicsFormat& row : kNamedGraphicsFormats) {
        const Format format = parseFormat(row.name).value();
        all.push_back({row.dxgi, row.vulkan, row.openGl,
                       format.hasLegalChannels() ? StoredFormat{format} : storedAsScalars(scalarsOf(format)).value(),
                       row.srgb});
    }
    const auto addBlueFirst = [&](std::uint32_t dxgi, std::uint32_t vulkan, ScalarKind kind, size_t channels,
                                  bool srgb = false) {
        all.push_back({dxgi, vulkan, 0, storedAsScalars({kind, 1, channels, false, true}).value(), srgb});
    };
    for (const size_t channels : {3, 4}) {
        const std::uint32_t first = channels == 3 ? 30 : 44;
        addBlueFirst(channels == 4 ? 87 : 0, first, ScalarKind::Unorm, channels);
        addBlueFirst(0, first + 1, ScalarKind::Snorm, channels);
        addBlueFirst(0, first + 4, ScalarKind::Unsigned, channels);
        addBlueFirst(0, first + 5, ScalarKind::Signed, channels);
        addBlueFirst(channels == 4 ? 91 : 0, first + 6, ScalarKind::Unorm, channels, true);
    }
    addBlueFirst(90, 0, ScalarKind::Unorm, 4);
    // Vulkan's 64-bit formats: unsigned, signed and float, for one to four channels.
    for (std::uint32_t index = 0; index < 12; ++index)
        all.push_back(
            {0, 110 + index, 0, storedAsScalars({static_cast<ScalarKind>(index % 3), 8, index / 3 + 1}).value()});

    const auto addFields = [&](std::uint32_t dxgi, std::uint32_t vulkan, size_t bytes,
                               const std::vector<std::uint32_t>& masks, bool srgb = false) {
        all.push_back({dxgi, vulkan, 0, storedAsBitFields(bytes, masks).value(), srgb});
    };
    addFields(88, 0, 4, {0xff0000, 0xff00, 0xff});
    addFields(92, 0, 4, {0xff0000, 0xff00, 0xff});
    addFields(93, 0, 4, {0xff0000, 0xff00, 0xff}, true);
    addFields(0, 1, 1, {0xf0, 0x0f});
    addFields(191, 2, 2, {0xf000, 0x0f00, 0x00f0, 0x000f});
    addFields(0, 3, 2, {0x00f0, 0x0f00, 0xf000, 0x000f});
    addFields(85, 4, 2, {0xf800, 0x07e0, 0x001f});
    addFields(0, 5, 2, {0x001f, 0x07e0, 0xf800});
    addFields(0, 6, 2, {0xf800, 0x07c0, 0x003e, 0x0001});
    addFields(0, 7, 2, {0x003e, 0x07c0, 0xf800, 0x0001});
    addFields(86, 8, 2, {0x7c00, 0x03e0, 0x001f, 0x8000});
    addFields(115, 1000340000, 2, {0x0f00, 0x00f0, 0x000f, 0xf000});
    addFields(0, 1000340001, 2, {0x000f, 0x00f0, 0x0f00, 0xf000});
    addFields(0, 58, 4, {0x3ff00000, 0xffc00, 0x3ff, 0xc0000000});
    all.push_back({26, 122, 0x8c3a, storedAsR11G11B10()});
    all.push_back({67, 123, 0x8c3d, storedAsSharedExponent()});
    return all;
}

const std::vector<GraphicsFormat>& graphicsFormats()
{
    static const std::vector<GraphicsFormat> all = buildGraphicsFormats();
    return all;
}

} // namespace

const GraphicsFormat* findGraphicsFormat(GraphicsApi api, std::uint32_t number)
{
    const auto found = std::ranges::find(graphicsFormats(), number, api);
    return number != 0 && found != graphicsFormats().end() ? &*found : nullptr;
}

const GraphicsFormat* graphicsFormatFor(GraphicsApi api, Format format, bool srgb)
{
    const auto find = [&](Format wanted, bool inSrgb) -> const GraphicsFormat* {
        const auto found = std::ranges::find_if(graphicsFormats(), [&](const GraphicsFormat& row) {
            return row.*api != 0 && !row.stored.widen && row.stored.format == wanted && row.srgb == inSrgb;
        });
        return found != graphicsFormats().end() ? &*found : nullptr;
    };
    const Format twin = format.isBlockCompressed() ? Format(format.encoding(), format.channels(), true) : format;
    const GraphicsFormat* encoded = srgb || format.row().srgb ? find(twin, true) : nullptr;
    return encoded != nullptr ? encoded : find(format, false);
}

Failure refuseCompression(std::string_view name)
{
    return fail(ErrorKind::UnsupportedFile,
                "It is compressed as {}, which CUDA arrays do not hold and Texelbench does not decode. Turn it into BC "
                "or a plain format first, with the tool that made it.",
                name);
}

Failure refuseOutsideKtx(std::string_view name)
{
    return fail(ErrorKind::UnsupportedFile,
                "It is compressed as {}, which Texelbench does not read from this kind of file. Export it as KTX2.",
                name);
}

} // namespace tb
