#include "model/FormatNames.h"

#include "base/Text.h"
#include "model/ApiFormatNames.h"

#include <algorithm>
#include <map>

namespace tb {
namespace {

using EncodingNames = std::map<std::string, Encoding, std::less<>>;

/// Names of a channel type, to which "xN" or, as in CUDA's vector types, "N" may be added.
const EncodingNames& scalarNames()
{
    using enum Encoding;
    static const EncodingNames names{
        {"u8", U8},           {"uint8", U8},      {"uchar", U8},        {"u16", U16},    {"uint16", U16},
        {"ushort", U16},      {"u32", U32},       {"uint32", U32},      {"uint", U32},   {"i8", I8},
        {"int8", I8},         {"char", I8},       {"i16", I16},         {"int16", I16},  {"short", I16},
        {"i32", I32},         {"int32", I32},     {"int", I32},         {"f16", F16},    {"float16", F16},
        {"half", F16},        {"f32", F32},       {"float32", F32},     {"float", F32},  {"unorm8", Unorm8},
        {"unorm16", Unorm16}, {"snorm8", Snorm8}, {"snorm16", Snorm16}, {"__half", F16},
    };
    return names;
}

std::optional<Format> findScalarFormat(std::string_view name, std::optional<int> channels)
{
    if (const auto found = scalarNames().find(name); found != scalarNames().end())
        return Format(found->second, channels.value_or(1));
    if (name.size() < 2 || name.back() < '1' || name.back() > '4')
        return std::nullopt;
    const int count = name.back() - '0';
    name.remove_suffix(name[name.size() - 2] == 'x' ? 2 : 1);
    const auto found = scalarNames().find(name);
    return found == scalarNames().end() ? std::nullopt : std::optional(Format(found->second, channels.value_or(count)));
}

std::optional<Format> findFormat(std::string_view name, std::optional<int> channels)
{
    // A driver enumerator means exactly that row, whatever the channel count; our own names follow the count.
    for (const FormatRow& row : formatTable()) {
        if (name == toLower(row.driverName))
            return Format(row, channels.value_or(std::max(row.channels, 1)));
    }
    if (const auto format = findScalarFormat(name, channels))
        return format;
    for (const FormatRow& row : formatTable()) {
        if (name == row.name)
            return Format(row, channels.value_or(row.channels));
    }
    return std::nullopt;
}

/// The 32-bit twin of "f64x2", "double2" or "ulonglong1".
std::optional<Format> findNarrowedFormat(std::string name, std::optional<int> channels)
{
    for (const auto& [wide, narrow] : {std::pair<std::string_view, std::string_view>("64", "32"),
                                       {"double", "float"},
                                       {"longlong", "int"},
                                       {"long", "int"}}) {
        if (const size_t at = name.find(wide); at != std::string::npos)
            return findScalarFormat(name.replace(at, wide.size(), narrow), channels);
    }
    return std::nullopt;
}

/// The runtime's cudaChannelFormatKind enumerators that name a whole format, in our spelling.
std::string runtimeKindToName(std::string kind)
{
    const auto take = [&](std::string_view prefix) {
        const bool found = kind.starts_with(prefix);
        kind.erase(0, found ? prefix.size() : 0);
        return found;
    };
    if (take("unsignednormalized"))
        return "unorm" + kind;
    if (take("signednormalized"))
        return "snorm" + kind;
    if (take("signedblockcompressed"))
        return kind == "6h" ? "bc6h-signed" : "bc" + kind + "-snorm";
    if (take("unsignedblockcompressed"))
        return kind.ends_with("srgb") ? "bc" + kind.substr(0, 1) + "-srgb" : "bc" + kind;
    return kind;
}

/// The bit widths that the runtime's channel descriptor holds for a format.
std::vector<size_t> runtimeBitWidths(Format format)
{
    if (format.encoding() == Encoding::Unorm1010102)
        return {10, 10, 10, 2};
    const Format plain = format.decoded();
    std::vector<size_t> widths(4, 0);
    std::fill_n(widths.begin(), format.channels(), plain.plane(0).bytes * 8 / static_cast<size_t>(plain.channels()));
    return widths;
}

Result<Format> scalarChannelDesc(const std::vector<size_t>& widths, char kindLetter)
{
    const auto count = std::ranges::find(widths, 0) - widths.begin();
    if (count == 0 || std::any_of(widths.begin() + count, widths.end(), [](size_t width) { return width != 0; })) {
        return fail(
            ErrorKind::IllegalDescriptor,
            "A channel descriptor fills x, y, z and w from the left, with 0 for the rest; you gave {},{},{},{}.",
            widths[0], widths[1], widths[2], widths[3]);
    }
    if (std::count(widths.begin(), widths.end(), widths[0]) != count) {
        return fail(ErrorKind::IllegalDescriptor,
                    "All channels of an array have the same bit width; you gave {},{},{},{}. The one packed format is "
                    "10,10,10,2 with cudaChannelFormatKindUnsignedNormalized1010102.",
                    widths[0], widths[1], widths[2], widths[3]);
    }
    const auto found = scalarNames().find(fmt::format("{}{}", kindLetter, widths[0]));
    if (found == scalarNames().end()) {
        return fail(ErrorKind::IllegalDescriptor, "{} channels have {} bits; you asked for {}.",
                    kindLetter == 'f' ? "Float" : "Integer", kindLetter == 'f' ? "16 or 32" : "8, 16 or 32", widths[0]);
    }
    return Format(found->second, static_cast<int>(count));
}

} // namespace

Result<NamedFormat> parseDataFormat(std::string_view text, std::optional<int> channels)
{
    std::string name = toLower(trimmed(text));
    if (constexpr std::string_view prefix = "cu_ad_format_"; name.starts_with(prefix))
        name.erase(0, prefix.size());
    if (const auto format = findFormat(name, channels))
        return NamedFormat{*format};

    const RespelledFormat other = TB_TRY(respellFormat(trimmed(text)));
    if (const auto format = findFormat(other.name, channels))
        return NamedFormat{*format, other.srgb, other.blueFirst, other.bigEndian};
    if (const auto format = findNarrowedFormat(other.name, channels))
        return NamedFormat{*format, false, other.blueFirst, other.bigEndian, true};
    if (name == "i420" || name == "yv12" || name.starts_with("yuv420p") || name.starts_with("yuv422p"))
        return fail(ErrorKind::BadArgument,
                    "CUDA has no subsampled format of three planes, as {} is. Such raw data is loaded as nv12 or nv16.",
                    text);
    return fail(ErrorKind::BadArgument,
                "\"{}\" is not a format. Formats look like u8x4, f16x2, f32x1, unorm8x4, unorm1010102, bc7 or nv12.",
                text);
}

Result<NamedFormat> parseArrayFormat(std::string_view text, std::optional<int> channels)
{
    const NamedFormat named = TB_TRY(parseDataFormat(text, channels));
    if (named.has64Bits)
        return fail(ErrorKind::BadArgument,
                    "CUDA arrays have no 64-bit format. Narrow \"{}\" to 32 bits, or store each value as u32x2.", text);
    if (named.blueFirst || named.bigEndian)
        return fail(ErrorKind::BadArgument, "{} has {} first, and no CUDA format has. Use {}.", text,
                    named.blueFirst ? "blue" : "its highest byte", named.format.name());
    return named;
}

Result<Format> parseFormat(std::string_view text, std::optional<int> channels)
{
    const NamedFormat named = TB_TRY(parseArrayFormat(text, channels));
    if (named.srgb)
        return fail(ErrorKind::BadArgument, "In CUDA, {} is {} with the color space srgb. Give the two apart.", text,
                    named.format.name());
    return named.format;
}

Result<Format> parseChannelDesc(std::string_view text)
{
    const std::vector<std::string> fields = split(text, ",");
    std::vector<size_t> widths;
    for (size_t i = 0; i < 4 && fields.size() == 5; ++i) {
        if (const auto width = parseUnsigned(fields[i]))
            widths.push_back(*width);
    }
    if (widths.size() != 4) {
        return fail(ErrorKind::BadArgument,
                    "\"{}\" is not a channel descriptor: give four bit widths and a kind, as in 16,0,0,0,unsigned.",
                    text);
    }
    std::string kind = toLower(fields[4]);
    if (constexpr std::string_view prefix = "cudachannelformatkind"; kind.starts_with(prefix))
        kind.erase(0, prefix.size());

    static const std::map<std::string, char> kScalarKinds{{"unsigned", 'u'}, {"signed", 'i'}, {"float", 'f'}};
    if (const auto scalar = kScalarKinds.find(kind); scalar != kScalarKinds.end())
        return scalarChannelDesc(widths, scalar->second);
    if (kind == "none")
        return fail(ErrorKind::IllegalDescriptor, "cudaChannelFormatKindNone has no channels to store.");

    auto format = parseFormat(runtimeKindToName(kind));
    if (!format) {
        return fail(ErrorKind::BadArgument,
                    "\"{}\" is not a channel kind. Use unsigned, signed, float or a cudaChannelFormatKind name.",
                    fields[4]);
    }
    if (const auto expected = runtimeBitWidths(*format); expected != widths) {
        return fail(ErrorKind::IllegalDescriptor, "The kind {} needs the bit widths {},{},{},{}; you gave {},{},{},{}.",
                    fields[4], expected[0], expected[1], expected[2], expected[3], widths[0], widths[1], widths[2],
                    widths[3]);
    }
    return format;
}

} // namespace tb
