#include "sampler/SamplerRules.h"

#include "model/DescriptorText.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using Problems = std::vector<Problem>;

std::optional<Problem> viewFormatProblem(const Descriptor& descriptor, Format viewed)
{
    const Format stored = descriptor.format;
    const size_t bytes = viewed.plane(0).bytes;
    if (descriptor.memory != Memory::Array)
        return Problem{
            "view-resource",
            fmt::format("Resource views are for arrays; a {} names its format itself.", shapeNoun(descriptor.shape())),
            "Drop the view."};
    if (!stored.isPlain())
        return Problem{"view-resource", fmt::format("The driver makes no view of a {} array.", stored.name()),
                       stored.isYuv() ? "Drop the view."
                                      : "Drop the view, or keep the blocks in a u32x2 or u32x4 array and view that."};
    if (std::ranges::count(viewFormats(), viewed) == 0) {
        const Format plain =
            viewed.isBlockCompressed() ? Format(viewed.encoding(), viewed.channels()) : viewed.asIntegers();
        return Problem{"view-format", fmt::format("CUresourceViewFormat has no {}.", viewed.name()),
                       plain == viewed ? "Use an integer, float or BC format with 1, 2 or 4 channels."
                                       : fmt::format("Use {}, {}.", plain.name(),
                                                     plain.isPlain() ? "read normalized" : "with the sRGB flag")};
    }
    if (const Format blocks(Encoding::U32, static_cast<int>(bytes / 4)); viewed.isBlockCompressed() && stored != blocks)
        return Problem{"view-format",
                       fmt::format("A {} view needs a {} array, with one block in each element; this one is {}.",
                                   viewed.name(), blocks.name(), stored.name()),
                       fmt::format("Store the blocks as {}.", blocks.name())};
    if (viewed.isBlockCompressed() && isOneDimensional(descriptor.shape()))
        return Problem{"view-format", "Blocks are 4 rows high, so a 1D array has no BC view.", "Use a 2D array."};
    if (bytes != stored.plane(0).bytes)
        return Problem{"view-format",
                       fmt::format("A view keeps the size of an element: {} has {}, and {} has {}.", stored.name(),
                                   counted(stored.plane(0).bytes, "byte"), viewed.name(), bytes),
                       fmt::format("Use a format of {}.", counted(stored.plane(0).bytes, "byte"))};
    return std::nullopt;
}

void checkView(const Descriptor& descriptor, const ResourceView& view, Problems& problems)
{
    if (const auto problem = viewFormatProblem(descriptor, view.format))
        problems.push_back(*problem);
    const auto checkRange = [&](const char* rule, std::string_view noun, size_t first, size_t last, size_t count,
                                std::string_view remark) {
        if (first > last || last >= count)
            problems.push_back({rule,
                                fmt::format("The view has {0}s {1} to {2}, and the array has {3}, counted from 0.{4}",
                                            noun, first, last, counted(count, noun), first <= last ? remark : ""),
                                fmt::format("Use a rising range within 0 to {}.", count - 1)});
    };
    checkRange("view-levels", "level", view.firstLevel, view.lastLevel, descriptor.levelCount(), "");
    checkRange("view-layers", isCube(descriptor.shape()) ? "cube" : "layer", view.firstLayer, view.lastLayer,
               descriptor.layers(),
               isLayered(descriptor.shape()) ? " The driver accepts that, and fetches then read beyond the array."
                                             : "");
}

void checkTexture(const Descriptor& descriptor, const Sampler& sampler, Problems& problems)
{
    const Format format = descriptor.format;
    if (format.isYuv() && format.planeCount() == 1)
        problems.push_back(
            {"packed-yuv",
             fmt::format("The texture unit does not fetch {}, and it has no planes to fetch from.", format.name()),
             "Convert it to a planar or RGB format."});
    else if (format.isYuv() && descriptor.layers() > 1)
        problems.push_back(
            {"yuv-layers", "A texture over a plane of a layered YUV array reads the later layers from the wrong place.",
             "Give each frame a 2D array of its own."});
    else if (sampler.plane >= format.planeCount())
        problems.push_back({"plane",
                            fmt::format("There is no plane {}: {} has {}, counted from 0.", sampler.plane,
                                        format.name(), counted(format.planeCount(), "plane")),
                            "Use plane 0."});
    if (format.row().srgb && !sampler.srgb)
        problems.push_back({"srgb-flag",
                            fmt::format("The driver makes a texture of {} only with CU_TRSF_SRGB.", format.name()),
                            "Turn sRGB on."});
    if (sampler.seamless && !isCube(descriptor.shape()))
        problems.push_back(
            {"seamless-shape",
             fmt::format("The driver refuses CU_TRSF_SEAMLESS_CUBEMAP for a {}.", shapeNoun(descriptor.shape())),
             "Turn seamless filtering off."});
    if (sampler.view)
        checkView(descriptor, *sampler.view, problems);
}

std::optional<Problem> callProblem(const Descriptor& descriptor, const FetchMethod& method)
{
    const Shape shape = descriptor.shape();
    if (method.call == FetchCall::Surface && descriptor.memory != Memory::Array)
        return Problem{
            "surface-resource",
            fmt::format("Surface objects are for arrays; kernels reach a {} through its pointer.", shapeNoun(shape)),
            "Use a texture fetch."};
    if (method.call == FetchCall::Surface && !descriptor.format.isPlain())
        return Problem{"surface-format", fmt::format("A surface does not read {}.", descriptor.format.name()),
                       "Use a texture fetch."};
    if (method.call == FetchCall::Surface && !descriptor.has(flag::kSurface))
        return Problem{"surface-flag", "A surface object needs an array that was made with CUDA_ARRAY3D_SURFACE_LDST.",
                       "Add the surface flag."};
    if (method.call == FetchCall::Gather && shape != Shape::TwoD && shape != Shape::Pitch2D)
        return Problem{"gather-shape", fmt::format("CUDA has tex2Dgather only, and none for a {}.", shapeNoun(shape)),
                       "Use a 2D array."};
    if (method.call == FetchCall::Gather && (method.component < 0 || method.component > 3))
        return Problem{"gather-component",
                       fmt::format("Gather takes a component from 0 to 3; you gave {}.", method.component),
                       "Use 0 for the first channel."};
    if (method.call != FetchCall::Plain && shape == Shape::Linear)
        return Problem{"linear-call", "Linear memory is read with tex1Dfetch, which takes no LOD or gradients.",
                       "Use a plain fetch."};
    return std::nullopt;
}

} // namespace

std::vector<Problem> samplingProblems(const Descriptor& descriptor, const Sampling& sampling)
{
    Problems problems;
    if (sampling.method.call != FetchCall::Surface)
        checkTexture(descriptor, sampling.sampler, problems);
    if (const auto problem = callProblem(descriptor, sampling.method))
        problems.push_back(*problem);
    return problems;
}

Result<void> checkSampling(const Descriptor& descriptor, const Sampling& sampling)
{
    std::vector<std::string> sentences;
    for (const Problem& problem : samplingProblems(descriptor, sampling))
        sentences.push_back(problem.message + " " + problem.fix);
    if (!sentences.empty())
        return fail(ErrorKind::IllegalDescriptor, "{}", join(sentences, " "));
    return {};
}

std::vector<Format> legalViewFormats(const Descriptor& descriptor)
{
    std::vector<Format> formats = viewFormats();
    std::erase_if(formats, [&](Format format) { return viewFormatProblem(descriptor, format).has_value(); });
    return formats;
}

Sampling fittedTo(const Descriptor& descriptor, Sampling sampling)
{
    Sampler& sampler = sampling.sampler;
    sampler.srgb = sampler.srgb || descriptor.format.row().srgb;
    sampler.seamless = sampler.seamless && isCube(descriptor.shape());
    sampler.plane = std::min(sampler.plane, descriptor.format.planeCount() - 1);
    Problems ofView;
    if (sampler.view)
        checkView(descriptor, *sampler.view, ofView);
    if (!ofView.empty())
        sampler.view.reset();
    if (callProblem(descriptor, sampling.method))
        sampling.method = {};
    return sampling;
}

} // namespace tb
