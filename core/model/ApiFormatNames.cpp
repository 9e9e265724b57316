#include "model/ApiFormatNames.h"

#include "base/NumberText.h"
#include "base/Text.h"

#include <algorithm>
#include <map>

namespace tb {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;
using Affixes = std::initializer_list<std::string_view>;

/// Removes the first of them that `name` has, and returns it.
std::string_view takePrefix(std::string_view& name, Affixes prefixes)
{
    const auto* found = std::ranges::find_if(prefixes, [&](std::string_view each) { return name.starts_with(each); });
    const std::string_view prefix = found != prefixes.end() ? *found : "";
    name.remove_prefix(prefix.size());
    return prefix;
}

void dropSuffix(std::string_view& name, Affixes suffixes)
{
    const auto* found = std::ranges::find_if(suffixes, [&](std::string_view each) { return name.ends_with(each); });
    name.remove_suffix(found != suffixes.end() ? found->size() : 0);
}

std::string_view lookUp(const Spellings& spellings, std::string_view name, std::string_view otherwise = {})
{
    const auto found = spellings.find(name);
    return found != spellings.end() ? found->second : otherwise;
}

// clang-format off
/// Names that follow no pattern, as ones that do.
const Spellings& irregularNames()
{
    static const Spellings names{
        {"dxt1", "bc1"}, {"dxt1a", "bc1"}, {"dxt3", "bc2"}, {"dxt5", "bc3"}, {"dxt1srgb", "bc1srgb"},
        {"dxt3srgb", "bc2srgb"}, {"dxt5srgb", "bc3srgb"}, {"ati1", "bc4"}, {"ati1n", "bc4"}, {"ati2", "bc5"},
        {"ati2n", "bc5"}, {"3dc", "bc5"}, {"rgtc1", "bc4"}, {"rgtc2", "bc5"},
        {"rgbs3tcdxt1", "bc1"}, {"rgbas3tcdxt1", "bc1"}, {"rgbas3tcdxt3", "bc2"}, {"rgbas3tcdxt5", "bc3"},
        {"srgbs3tcdxt1", "bc1srgb"}, {"srgbalphas3tcdxt1", "bc1srgb"}, {"srgbalphas3tcdxt3", "bc2srgb"},
        {"srgbalphas3tcdxt5", "bc3srgb"}, {"redrgtc1", "bc4"}, {"signedredrgtc1", "bc4snorm"}, {"rgrgtc2", "bc5"},
        {"signedrgrgtc2", "bc5snorm"}, {"rgbabptcunorm", "bc7"}, {"srgbalphabptcunorm", "bc7srgb"},
        {"rgbbptcunsignedfloat", "bc6h"}, {"rgbbptcsignedfloat", "bc6hsigned"},
        {"srgb8", "rgb8srgb"}, {"srgb8alpha8", "rgba8srgb"}, {"srgba8", "rgba8srgb"},
        {"rgb10a2", "unorm1010102"}, {"rgb10a2unorm", "unorm1010102"}, {"r10g10b10a2", "unorm1010102"},
        {"r10g10b10a2unorm", "unorm1010102"}, {"a2b10g10r10", "unorm1010102"}, {"a2b10g10r10unorm", "unorm1010102"},
        {"l8", "r8"}, {"l16", "r16"}, {"a8", "r8"}, {"a8unorm", "r8"}, {"a8l8", "rg8"}, {"v8u8", "rg8snorm"},
        {"v16u16", "rg16snorm"}, {"q8w8v8u8", "rgba8snorm"}, {"q16w16v16u16", "rgba16snorm"},
        {"d16", "r16"}, {"d16unorm", "r16"}, {"d32float", "r32f"}, {"d32sfloat", "r32f"}, {"depth16unorm", "r16"},
        {"depth32float", "r32f"}, {"depthcomponent16", "r16"}, {"depthcomponent32f", "r32f"},
        {"yuyv", "yuy2"}, {"g8b8g8r8422unorm", "yuy2"}, {"g8b8r82plane420unorm", "nv12"},
        {"g8b8r82plane422unorm", "nv16"}, {"g16b16r162plane420unorm", "p016"},
        {"u1", "u8"}, {"u2", "u16"}, {"u4", "u32"}, {"i1", "i8"}, {"i2", "i16"}, {"i4", "i32"}, {"f2", "f16"},
        {"f4", "f32"}, {"f8", "f64"}, {"fp16", "f16"}, {"fp32", "f32"}, {"fp64", "f64"}, {"single", "f32"},
        {"ubyte", "u8"}, {"intc", "i32"}, {"uintc", "u32"}, {"long", "i64"}, {"unsignedchar", "u8"},
        {"unsignedbyte", "u8"}, {"signedchar", "i8"}, {"unsignedshort", "u16"}, {"unsignedint", "u32"},
        {"halffloat", "f16"}, {"uint8t", "u8"}, {"uint16t", "u16"}, {"uint32t", "u32"}, {"uint64t", "u64"},
        {"int8t", "i8"}, {"int16t", "i16"}, {"int32t", "i32"}, {"int64t", "i64"}};
    return names;
}

/// "bc7unormsrgb", "bc1rgbaunorm", "bc6hsfloat".
std::optional<std::string> blockFormatName(std::string_view name)
{
    static const Spellings variants{
        {"", "unorm"}, {"u", "unorm"}, {"unorm", "unorm"}, {"srgb", "srgb"}, {"unormsrgb", "srgb"}, {"s", "snorm"},
        {"snorm", "snorm"}, {"signed", "snorm"}};
    static const Spellings floatVariants{
        {"", "bc6h"}, {"u", "bc6h"}, {"uf16", "bc6h"}, {"ufloat", "bc6h"}, {"unsigned", "bc6h"}, {"s", "bc6h-signed"},
        {"sf16", "bc6h-signed"}, {"sfloat", "bc6h-signed"}, {"float", "bc6h-signed"}, {"signed", "bc6h-signed"}};
    // clang-format on
    const std::string_view kind = takePrefix(name, {"bc1", "bc2", "bc3", "bc4", "bc5", "bc6h", "bc6", "bc7"});
    takePrefix(name, {"rgba", "rgb", "rg", "r"});
    const bool isFloat = kind.starts_with("bc6");
    const std::string_view variant = lookUp(isFloat ? floatVariants : variants, name);
    if (kind.empty() || variant.empty())
        return std::nullopt;
    if (isFloat)
        return std::string(variant);
    return variant == "unorm" ? std::string(kind) : fmt::format("{}-{}", kind, variant);
}

/// "r16g16sfloat", "rgba8unorm", "a8r8g8b8".
std::optional<RespelledFormat> channelFormatName(std::string_view name, bool isDirect3d9)
{
    static const Spellings types{{"", "unorm"},      {"unorm", "unorm"}, {"srgb", "unorm"}, {"unormsrgb", "unorm"},
                                 {"snorm", "snorm"}, {"ui", "u"},        {"uint", "u"},     {"i", "i"},
                                 {"sint", "i"},      {"f", "f"},         {"float", "f"},    {"sfloat", "f"}};
    std::string letters;
    std::string_view bits;
    size_t widths = 0;
    for (size_t run = 0; (run = std::min(name.find_first_not_of("rgba"), name.size())) > 0; ++widths) {
        letters += name.substr(0, run);
        name.remove_prefix(run);
        const std::string_view width = takePrefix(name, {"8", "16", "32", "64"});
        if (width.empty() || (widths > 0 && width != bits))
            return std::nullopt;
        bits = width;
    }
    // Direct3D 9, and Vulkan's packed formats, begin with the channel in the highest bits.
    if (widths > 1 && (isDirect3d9 || letters.starts_with('a') || letters == "gr"))
        std::ranges::reverse(letters);
    const bool blueFirst = letters == "bgr" || letters == "bgra";
    const bool srgb = name.ends_with("srgb");
    const std::string_view type = lookUp(types, name);
    if (letters.empty() || type.empty() || (!blueFirst && !std::string_view("rgba").starts_with(letters)) ||
        (srgb && bits != "8") || (type.ends_with("norm") && bits != "8" && bits != "16"))
        return std::nullopt;
    return RespelledFormat{fmt::format("{}{}x{}", type, bits, letters.size()), srgb, blueFirst};
}

Result<void> refuseWithoutTwin(std::string_view name, std::string_view text)
{
    const auto mentions = [&](Affixes parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != name.npos; });
    };
    if (mentions({"typeless"}))
        return fail(ErrorKind::BadArgument, "{} does not say what its bits mean. Name a type, such as UNORM or FLOAT.",
                    text);
    if (name == "dxt2" || name == "dxt4")
        return fail(ErrorKind::BadArgument, "{} is {} with premultiplied alpha, which no CUDA format implies.", text,
                    name == "dxt2" ? "bc2" : "bc3");
    if (mentions({"bfloat16", "bf16", "float8", "fp8", "r11", "rg11", "9e5", "e5b9"}))
        return fail(ErrorKind::BadArgument, "CUDA arrays have no format like {}. Use f16 or f32 channels.", text);
    if (mentions({"5g6", "565", "5g5", "4g4", "x8r8", "x8b8", "8x8unorm", "astc", "etc2"}))
        return fail(ErrorKind::BadArgument, "CUDA arrays have no format like {}. Use unorm8x4 or bc7.", text);
    return {};
}

} // namespace

Result<RespelledFormat> respellFormat(std::string_view text)
{
    std::string compact = toLower(plainAscii(text));
    std::erase_if(compact, [](char c) { return std::string_view("_- '\"").find(c) != std::string_view::npos; });
    std::string_view name = compact;
    const std::string_view api =
        takePrefix(name, {"dxgiformat", "d3dfmt", "vkformat", "vk::format::e", "mtlpixelformat", "gl", "numpy.", "np.",
                          "cupy.", "cp.", "torch.", "std::", "<", ">", "|", "="});
    takePrefix(name, {"compressed"});
    dropSuffix(name, {"block", "pack32", "ext", "arb"});

    // NumPy's codes count bytes, and its plain int and float have 64 bits.
    static const Spellings codes{{"u8", "u64"}, {"i8", "i64"}, {"f16", "f128"}};
    static const Spellings numpyTypes{{"int", "i64"}, {"uint", "u64"}, {"float", "f64"}, {"byte", "i8"}};
    if (api.size() == 1)
        name = lookUp(codes, name, name);
    else if (api.ends_with("p.") || api.ends_with("py."))
        name = lookUp(numpyTypes, name, name);
    name = lookUp(irregularNames(), name, name);

    if (const auto block = blockFormatName(name))
        return RespelledFormat{*block};
    if (const auto channels = channelFormatName(name, api == "d3dfmt"))
        return *channels;
    TB_TRY(refuseWithoutTwin(name, text));
    return RespelledFormat{.name = std::string(name), .bigEndian = api == ">"};
}

} // namespace tb
