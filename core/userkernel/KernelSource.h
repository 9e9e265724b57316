#pragma once

#include "sampler/Sampler.h"

namespace tb {

// The user writes `__device__ T texel(Site at)`. docs/sampling.md describes what it is given and may return.

/// An array as the kernel sees it: as texN, with its size as sizeN.
struct KernelTexture {
    Descriptor descriptor;
    Sampler sampler;
};

/// True where the source names the texture with this number.
bool usesTexture(std::string_view source, size_t number);

/// The user's source within what declares the textures and calls it for each texel of `target`.
std::string completeKernelSource(std::string_view source, std::span<const KernelTexture> textures,
                                 const Descriptor& target);

struct CompilerMessage {
    size_t line = 0; ///< Of the user's source, from 1; 0 where it is about none.
    bool isError = true;
    std::string text;
};

std::vector<CompilerMessage> parseCompilerLog(std::string_view log);

struct KernelExample {
    std::string title;
    std::string source;
};

/// Examples that fetch from the first texture in the way that its shape and sampler need.
std::vector<KernelExample> kernelExamples(const KernelTexture& first);
/// The one to begin with: the shortest that reads the texture and, unless that holds integers, visibly changes it.
KernelExample startingExample(const KernelTexture& first);

} // namespace tb
