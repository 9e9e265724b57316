#include "userkernel/KernelSource.h"

#include "base/Text.h"
#include "codegen/ProgramPlan.h"

#include <cctype>

namespace tb {
namespace {

bool isNameCharacter(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// The same place in the first texture, in the coordinates that its sampler takes.
std::string coordinateExpression(const KernelTexture& first, const Descriptor& target)
{
    if (isCube(first.descriptor.shape()))
        return "at.direction";
    if (hasNormalizedCoordinates(first.descriptor, first.sampler))
        return "{at.u, at.v, at.w}";
    const bool isAlike =
        viewedResource(first.descriptor, first.sampler).size() == target.size() && target.levelCount() == 1;
    return isAlike ? "{at.x + 0.5f, at.y + 0.5f, at.z + 0.5f}" : "{at.u * size0.x, at.v * size0.y, at.w * size0.z}";
}

} // namespace

bool usesTexture(std::string_view source, size_t number)
{
    const std::string name = fmt::format("tex{}", number);
    for (size_t at = source.find(name); at != std::string_view::npos; at = source.find(name, at + 1)) {
        const size_t end = at + name.size();
        if ((at == 0 || !isNameCharacter(source[at - 1])) && (end == source.size() || !isNameCharacter(source[end])))
            return true;
    }
    return false;
}

std::string completeKernelSource(std::string_view source, std::span<const KernelTexture> textures,
                                 const Descriptor& target)
{
    std::string declarations;
    for (size_t i = 0; i < textures.size(); ++i) {
        const Extent size = viewedResource(textures[i].descriptor, textures[i].sampler).size();
        declarations +=
            fmt::format("__constant__ cudaTextureObject_t tex{0};\n__constant__ int3 size{0} = {{{1}, {2}, {3}}};\n", i,
                        size.width, size.height, size.depth);
    }
    if (source.starts_with("\xef\xbb\xbf"))
        source.remove_prefix(3);
    // Code that brings operators of its own, as from helper_math.h, would clash with ours.
    const bool hasOperators = source.find("operator") != std::string_view::npos;
    return fillTemplate(
#include "KernelTemplate.inc"
        , {{"textures", declarations},
           {"operators",
            hasOperators ? "" : "TB_OPERATOR(+, +=) TB_OPERATOR(-, -=) TB_OPERATOR(*, *=) TB_OPERATOR(/, /=)"},
           {"source", std::string(source)},
           {"isCube", isCube(target.shape()) ? "true" : "false"},
           {"isVolume", target.shape() == Shape::ThreeD ? "true" : "false"},
           {"coord", textures.empty() ? "{at.u, at.v, at.w}" : coordinateExpression(textures.front(), target)}});
}

std::vector<CompilerMessage> parseCompilerLog(std::string_view log)
{
    // NVRTC writes "FILE(LINE): error #NUMBER: TEXT", and then quotes the line.
    std::vector<CompilerMessage> messages;
    for (const std::string& line : split(log, "\n")) {
        const size_t open = line.find('(');
        const size_t close = line.find("): ");
        const size_t colon = close == std::string::npos ? close : line.find(": ", close + 3);
        const std::string file = line.substr(0, open);
        if (colon == std::string::npos || (file != "kernel" && file != "texelbench"))
            continue;
        CompilerMessage message{parseUnsigned(line.substr(open + 1, close - open - 1)).value_or(0),
                                line.substr(close, colon - close).find("error") != std::string::npos,
                                line.substr(colon + 2)};
        if (file == "texelbench") {
            if (!message.isError || !messages.empty())
                continue;
            message = {0, true,
                       fmt::format("The source must define __device__ float4 texel(Site at), or return another number "
                                   "or vector type from it ({}).",
                                   message.text)};
        }
        messages.push_back(std::move(message));
    }
    return messages;
}

} // namespace tb
