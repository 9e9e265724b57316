#include "model/MemcpyText.h"

#include "base/Text.h"
#include "model/DescriptorText.h"

namespace tb {
namespace {

/// In the order of MemcpyApi, then of MemcpyNumber. "@" stands for src or dst, and "#" for s or d.
constexpr std::array<std::array<std::string_view, 8>, 5> kMemcpyFieldNames{{
    {"extent.width", "extent.height", "extent.depth", "@Pos.x", "@Pos.y", "@Pos.z", "@Ptr.pitch", "@Ptr.ysize"},
    {"width", "height", "", "wOffset", "hOffset", "", "#pitch"},
    {"WidthInBytes", "Height", "Depth", "@XInBytes", "@Y", "@Z", "@Pitch", "@Height"},
    {"WidthInBytes", "Height", "", "@XInBytes", "@Y", "", "@Pitch"},
    {"ByteCount", "", "", "@Offset"},
}};

std::string_view memcpyRole(size_t end)
{
    return end == kMemcpySource ? "source" : "destination";
}

/// "row 3" or "rows 0 to 7", and " of 8".
std::string coveredRange(std::string_view noun, size_t first, size_t count, size_t all)
{
    return count == 1 ? fmt::format("{} {} of {}", noun, first, all)
                      : fmt::format("{}s {} to {} of {}", noun, first, first + count - 1, all);
}

std::string coveredPartOfArray(const Memcpy& bytes, const MemcpyEnd& end)
{
    const MemcpyGrid grid = memcpyGrid(end);
    const auto [x, y, z] = end.position;
    const auto [width, height, depth] = bytes.size;
    const size_t element = grid.elementBytes;
    const bool hasBlocks = grid.blockSide > 1;
    std::vector<std::string> parts{
        x % element != 0 || width % element != 0
            ? coveredRange("byte", x, width, grid.length[0])
            : coveredRange(hasBlocks ? "block" : "texel", x / element, width / element, grid.length[0] / element)};
    if (grid.length[1] > 1)
        parts.push_back(coveredRange(hasBlocks ? "block row" : "row", y, height, grid.length[1]));
    if (grid.length[2] > 1)
        parts.push_back(coveredRange(memcpyImageNoun(end.array), z, depth, grid.length[2]));
    if (isCube(end.array.shape()) && depth < grid.length[2])
        parts.back() += fmt::format(" ({}{})", imageName(end.array, z),
                                    depth > 1 ? " to " + imageName(end.array, z + depth - 1) : "");
    return join(parts, ", ");
}

} // namespace

std::string memcpyCallName(const Memcpy& copy)
{
    const auto& [source, target] = copy.ends;
    const auto letter = [](const MemcpyEnd& end) { return "AHD"[static_cast<size_t>(end.memory)]; };
    switch (copy.api) {
    case MemcpyApi::Runtime3D: return "cudaMemcpy3D";
    case MemcpyApi::Driver3D: return "cuMemcpy3D";
    case MemcpyApi::Driver2D: return "cuMemcpy2D";
    case MemcpyApi::Driver1D: return fmt::format("cuMemcpy{}to{}", letter(source), letter(target));
    default:
        return fmt::format("cudaMemcpy2D{}Array", !target.isArray() ? "From" : (source.isArray() ? "ArrayTo" : "To"));
    }
}

Result<MemcpyCall> parseMemcpyCall(std::string_view name)
{
    using enum MemcpyMemory;
    std::string bare = toLower(trimmed(name));
    for (const std::string_view suffix : {"_v2", "async", "peer", "unaligned"}) {
        if (bare.ends_with(suffix))
            bare.erase(bare.size() - suffix.size());
    }
    std::vector<std::string> names;
    for (const MemcpyApi api : kMemcpyApis) {
        for (const std::array<MemcpyMemory, 2> memories :
             {std::array{Host, Array}, {Array, Host}, {Device, Array}, {Array, Device}, {Array, Array}}) {
            const std::string known = memcpyCallName({.api = api, .ends = {{{memories[0]}, {memories[1]}}}});
            const bool saysDirection = api == MemcpyApi::Runtime2D || api == MemcpyApi::Driver1D;
            if (toLower(known) == bare)
                return MemcpyCall{api, saysDirection ? std::optional(memories) : std::nullopt};
            if (std::ranges::count(names, known) == 0)
                names.push_back(known);
        }
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a call that Texelbench judges. Those are {}.", name,
                joinAsSentence(names, names.size()));
}

std::string memcpyFieldName(const Memcpy& copy, MemcpyField field)
{
    if (field.number == MemcpyNumber::BufferBytes)
        return fmt::format("the {} buffer's size", memcpyRole(field.end));
    const bool isSource = field.end == kMemcpySource;
    std::string name(kMemcpyFieldNames[static_cast<size_t>(copy.api)][static_cast<size_t>(field.number)]);
    if (name.starts_with('@'))
        return name.replace(0, 1, isSource ? "src" : "dst");
    if (name.starts_with('#'))
        return name.replace(0, 1, isSource ? "s" : "d");
    if (name.ends_with("Offset") && copy.ends[kMemcpySource].isArray() && copy.ends[kMemcpyTarget].isArray())
        return name + (isSource ? "Src" : "Dst");
    return name;
}

std::string memcpyFieldUnit(const Memcpy& copy, MemcpyField field)
{
    using enum MemcpyNumber;
    const bool isLinear = !field.isSize() && !copy.ends[field.end].isArray();
    const MemcpyEnd& array = field.isSize() || isLinear ? copy.countingArray() : copy.ends[field.end];
    const bool hasBlocks = array.array.format.isBlockCompressed();
    const bool isRuntime3D = copy.api == MemcpyApi::Runtime3D;
    switch (field.number) {
    case Width:
    case X: return !isRuntime3D ? "byte" : (isLinear && hasBlocks ? "block" : "texel");
    case Height:
    case Y:
    case Rows: return !hasBlocks ? "row" : (isRuntime3D && !isLinear ? "texel row" : "block row");
    case Depth:
    case Z: return std::string(memcpyImageNoun(array.array));
    default: return "byte";
    }
}

std::string_view memcpyImageNoun(const Descriptor& array)
{
    const Shape shape = array.shape();
    return isCube(shape) ? "face" : (isLayered(shape) || shape == Shape::ThreeD ? layerNoun(shape) : "image");
}

std::string memcpyEndName(const Memcpy& copy, size_t end)
{
    const MemcpyEnd& named = copy.ends[end];
    if (!named.isArray())
        return named.memory == MemcpyMemory::Host ? "host memory" : "device memory";
    std::string name = copy.ends[1 - end].isArray() ? fmt::format("the {} array", memcpyRole(end)) : "the array";
    if (named.array.isMipmapped())
        name = fmt::format("level {} of {}", named.level, name);
    return named.array.format.planeCount() > 1 ? fmt::format("plane {} of {}", named.plane, name) : name;
}

std::string memcpyArgumentsText(const Memcpy& copy)
{
    std::vector<std::string> arguments;
    for (const MemcpyField field : copy.fields()) {
        if (field.isSize() || field.number > MemcpyNumber::Z || copy[field] != 0)
            arguments.push_back(fmt::format("{}={}", memcpyFieldName(copy, field), copy[field]));
    }
    return join(arguments, " ");
}

std::vector<std::string> memcpyCoverageText(const Memcpy& copy)
{
    const size_t copied = copiedBytes(copy);
    if (copied == 0)
        return {"Copies nothing."};
    const Memcpy bytes = asDriver3D(copy);
    std::vector<std::string> lines{fmt::format("Copies {}.", counted(copied, "byte"))};
    for (const size_t index : {kMemcpySource, kMemcpyTarget}) {
        const MemcpyEnd& end = bytes.ends[index];
        const char* verb = index == kMemcpySource ? "Reads" : "Writes";
        const std::string name = memcpyEndName(copy, index);
        if (end.isArray()) {
            lines.push_back(fmt::format("{} {} {}: {}.", verb,
                                        bytes.size == memcpyGrid(end).length ? "all of" : "part of", name,
                                        coveredPartOfArray(bytes, end)));
            continue;
        }
        const auto [first, last] = touchedSpan(copy, index);
        lines.push_back(fmt::format("{} {} from byte {} to byte {}{}.", verb, name, first, last,
                                    last - first < copied ? "" : ", with gaps"));
    }
    return lines;
}

} // namespace tb
