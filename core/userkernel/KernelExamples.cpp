#include "sampler/FetchText.h"
#include "userkernel/KernelSource.h"

namespace tb {

std::vector<KernelExample> kernelExamples(const KernelTexture& first)
{
    const Descriptor& descriptor = first.descriptor;
    const Shape shape = descriptor.shape();
    const Sampling sampling{first.sampler, {descriptor.levelCount() > 1 ? FetchCall::Lod : FetchCall::Plain}};
    const std::string type = cudaTypeName(fetchTypeFormat(descriptor, sampling));
    const auto fetch = [&](const std::string& c, const std::string& element) {
        return fetchExpression(
            descriptor, sampling,
            FetchArguments{
                "tex0", {c + ".x", c + ".y", c + ".z"}, shape == Shape::Linear ? element : "at.layer", "at.level"});
    };
    // With float4, the same code suits every channel count.
    const auto asFloat4 = [&](std::string call) { return call.replace(call.find('<') + 1, type.size(), "float4"); };
    const auto function = [](std::string_view comment, std::string_view returned, std::string_view body) {
        return fmt::format("// {}\n__device__ {} texel(Site at)\n{{\n{}}}\n", comment, returned, body);
    };

    std::vector<KernelExample> examples{
        {"Copy Through the Sampler", function("tex0 is this array, with the settings of the Sampler tab.", type,
                                              fmt::format("    return {};\n", fetch("at.coord", "at.x")))}};
    if (!readsIntegers(viewedResource(descriptor, first.sampler).format, first.sampler)) {
        examples.push_back(
            {"Invert",
             function("Inverts the color, and keeps alpha.", "float4",
                      fmt::format("    const float4 c = {};\n    return make_float4(1 - c.x, 1 - c.y, 1 - c.z, c.w);\n",
                                  asFloat4(fetch("at.coord", "at.x"))))});
        const char* flatStep =
            hasNormalizedCoordinates(descriptor, first.sampler) ? "1.0f / at.width, 1.0f / at.height" : "1, 1";
        examples.push_back(
            {"Blur",
             function(
                 "The mean of 5 x 5 fetches around each texel.", "float4",
                 fmt::format(
                     "    const float2 step = {{{}}};\n"
                     "    float4 sum = {{}};\n"
                     "    for (int j = -2; j <= 2; ++j) {{\n"
                     "        for (int i = -2; i <= 2; ++i) {{\n"
                     "            {}\n"
                     "            sum += {};\n"
                     "        }}\n"
                     "    }}\n"
                     "    return sum / 25;\n",
                     isCube(shape) ? "2.0f / at.width, 2.0f / at.width" : flatStep,
                     shape == Shape::Linear
                         ? "const int x = at.x + i * step.x;"
                         : fmt::format(
                               "const float3 p = {{at.coord.x + i * step.x, at.coord.y + j * step.y, at.coord.z{}}};",
                               isCube(shape) ? " + (i + j) * step.x / 2" : ""),
                     asFloat4(fetch("p", "x"))))});
    }
    examples.push_back({"Coordinates as Color", function("u, v and w run from 0 to 1 across the level.", "float4",
                                                         "    return make_float4(at.u, at.v, at.w, 1);\n")});
    examples.push_back(
        {"Sky from the Direction",
         function("On a cubemap the direction goes through the texel; elsewhere the image counts as a panorama.",
                  "float4",
                  "    const float3 d = at.direction;\n"
                  "    const float sun = powf(fmaxf(0.48f * d.x + 0.6f * d.y + 0.64f * d.z, 0), 200);\n"
                  "    const float4 sky = d.y > 0 ? make_float4(0.6f - 0.5f * d.y, 0.75f - 0.45f * d.y, 1, 1)\n"
                  "                               : make_float4(0.2f, 0.17f, 0.13f, 1);\n"
                  "    return sky + make_float4(sun, sun, sun, 0);\n")});
    return examples;
}

KernelExample startingExample(const KernelTexture& first)
{
    const bool integers = readsIntegers(viewedResource(first.descriptor, first.sampler).format, first.sampler);
    return kernelExamples(first)[integers ? 0 : 1];
}

} // namespace tb
