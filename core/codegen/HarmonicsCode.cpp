#include "codegen/HarmonicsCode.h"

#include <fmt/format.h>

namespace tb {
namespace {

struct ShaderWords {
    const char* vector;
    const char* arrayStart;
    const char* arrayEnd;
    const char* itemStart;
    const char* itemEnd;
    const char* functionStart;
    const char* makeVector;
};

constexpr std::array<ShaderWords, 3> kShaderWords{
    {{"vec3", "const vec3 kRadiance[9] = vec3[9](", ");", "vec3(", ")", "", "vec3"},
     {"float3", "static const float3 kRadiance[9] = {", "};", "float3(", ")", "", "float3"},
     {"float3", "__constant__ float3 kRadiance[9] = {", "};", "{", "}", "__device__ ", "make_float3"}}};

} // namespace

std::string harmonicsCode(const Harmonics& harmonics, ShaderLanguage language)
{
    const ShaderWords& words = kShaderWords[static_cast<size_t>(language)];
    const char* suffix = language == ShaderLanguage::Cuda ? "f" : "";
    const auto literal = [&](double value) { return fmt::format("{:#.7g}{}", value, suffix); };
    std::string code = "// The sky's radiance in real spherical harmonics, in the cube's own axes.\n";
    code += fmt::format("{}\n", words.arrayStart);
    for (size_t term = 0; term < harmonics.size(); ++term) {
        const auto& [r, g, b] = harmonics[term];
        code += fmt::format("    {}{}, {}, {}{}{} // {}\n", words.itemStart, literal(r), literal(g), literal(b),
                            words.itemEnd, term + 1 < harmonics.size() ? "," : "", kHarmonicNames[term]);
    }
    code += fmt::format("{}\n\n// The cosine-weighted mean of the radiance around a unit normal. Multiply it by the "
                        "albedo.\n{}{} diffuseLight({} n)\n{{\n    float weights[9];\n",
                        words.arrayEnd, words.functionStart, words.vector, words.vector);

    // The cosine lobe keeps this share of each band.
    constexpr std::array kShares{1.0, 2.0 / 3, 2.0 / 3, 2.0 / 3, 0.25, 0.25, 0.25, 0.25, 0.25};
    const std::string zonal = fmt::format(" * (3.0{0} * n.z * n.z - 1.0{0})", suffix);
    const std::array<std::string_view, 9> terms{"",       " * n.y",       " * n.z",
                                                " * n.x", " * n.x * n.y", " * n.y * n.z",
                                                zonal,    " * n.x * n.z", " * (n.x * n.x - n.y * n.y)"};
    for (size_t term = 0; term < harmonics.size(); ++term)
        code += fmt::format("    weights[{}] = {}{};\n", term, literal(harmonicFactors()[term] * kShares[term]),
                            terms[term]);
    code +=
        fmt::format("    {} sum = {}(0, 0, 0);\n    for (int i = 0; i < 9; ++i) {{\n", words.vector, words.makeVector);
    for (const char axis : {'x', 'y', 'z'})
        code += fmt::format("        sum.{0} += weights[i] * kRadiance[i].{0};\n", axis);
    return code + "    }\n    return sum;\n}\n";
}

} // namespace tb
