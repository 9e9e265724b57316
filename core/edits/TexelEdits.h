#pragma once

#include "document/Change.h"
#include "io/InputFile.h"
#include "texel/Orientation.h"
#include "texel/kernels/Pattern.h"

// Edits that change texels where they are. They take any region of any format; values are given as parseTexel() takes
// them, in the decoded format of a block or YUV array.

namespace tb {

// Of `channels`, bit c lets channel c be written.

Edit fillEdit(Regions regions, std::string value, std::string name = "Fill", unsigned channels = 0xF);

/// A brush's way over one plane of a level.
struct Dab {
    Region plane;       ///< One texel thick. Nothing outside it is painted.
    texel::Float3 from; ///< In texels of the level.
    texel::Float3 to;
    float diameter = 1;
};

/// The texels of its plane that a dab can reach, if any.
std::optional<Region> reachOf(const Dab& dab);

/// Edits with the same `stroke`, other than 0, are one step of the history.
Edit paintEdit(std::vector<Dab> dabs, std::string value, int stroke = 0, unsigned channels = 0xF);

/// A quarter turn needs square regions, or the whole array.
Result<void> checkOrientable(const Descriptor& descriptor, const Regions& regions, texel::Orientation orientation);
/// Flips or turns each image of each part.
Edit orientEdit(Regions parts, texel::Orientation orientation);

/// One letter for each channel: r, g, b or a (or x, y, z, w) for the channel that it takes, 0, or 1 for full intensity.
Result<texel::ChannelMap> parseSwizzle(Format format, std::string_view letters);
Edit swizzleEdit(Regions regions, std::string letters);

/// One finite number for all color channels, or one for each channel. Alpha otherwise gets `neutral`.
Result<texel::Double4> parseFactors(Format format, const Tags& tags, std::string_view text, double neutral);
/// Each value, as a fetch gives it, becomes value * scale + bias.
Edit scaleBiasEdit(Regions regions, std::string scale, std::string bias, unsigned channels = 0xF);
Edit replaceNanEdit(Regions regions, std::string value, bool infinitiesToo, unsigned channels = 0xF);

inline constexpr std::array kPatternNames{"checker", "gradient", "coordinates", "faces", "mips", "noise"};
Result<texel::PatternKind> parsePattern(std::string_view name);

struct PatternChoice {
    texel::PatternKind kind = texel::PatternKind::Checker;
    size_t cellSize = 8; ///< Of the checker, in texels of level 0.
    size_t seed = 1;     ///< Of the noise.
    unsigned channels = 0xF;
};

Edit patternEdit(Regions regions, PatternChoice pattern);

/// The same edit for a user who has named its mip level: the coarser ones do not follow it.
Edit inLevelAlone(Edit edit);

/// Replaces one image with the picture in a file. A picture of another size is scaled if `scale` is set, else refused.
Edit loadImageEdit(Path path, size_t level, size_t image, bool scale);

} // namespace tb
