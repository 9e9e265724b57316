#pragma once

#include "app/cli/Invocation.h"
#include "io/OutputSet.h"

namespace tb::cli {

/// Writes rows of `width` pixels, and returns the file's name. An existing file is replaced only with --force.
Result<Path> savePicture(Invocation& invocation, std::vector<texel::Pixel> pixels, size_t width, const Path& path);
/// Adds the same as a PNG file to a set.
Result<void> addPng(OutputSet& files, std::vector<texel::Pixel> pixels, size_t width, const Path& path);

} // namespace tb::cli
