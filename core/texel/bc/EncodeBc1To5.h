#pragma once

#include "texel/TexelFormat.h"
#include "texel/bc/BlockTexels.h"
#include "texel/bc/BlockWriter.h"
#include "texel/bc/EndpointFit.h"

namespace tb::texel {

namespace fit {

/// BC1 to BC5 number the two endpoints first, and then the steps between them.
TB_HD int endpointsFirstIndex(const CodedLine& line, int texel, Steps steps)
{
    const int index = line.placement.index(texel, steps);
    if (index == steps.last)
        return 1;
    return index == 0 ? 0 : index + 1;
}

TB_HD int packRgb565(const Vec4<int>& code)
{
    return code[0] << 11 | code[1] << 5 | code[2];
}

TB_HD LineFormat colorFormat(int colors)
{
    return {{{5, 6, 5, 8}}, {colors - 1, colors - 1}};
}

TB_HD_OUTLINE CodedLine fitColors(const Subset<3>& subset, int colors, Effort effort)
{
    const LineFormat format = colorFormat(colors);
    // Step 1 lies at most half of the 64 codes from the first endpoint, so this search misses nothing.
    if (isSolid(subset))
        return fitSolid(subset, format, 32);
    const CodedLine line = fitLine(subset, format, effort);

    // Texels that differ by less than the codes do may be better off around a single step.
    int longest = 0;
    for (int c = 0; c < 3; ++c)
        longest = greater(longest, greater(line.code[0][c] - line.code[1][c], line.code[1][c] - line.code[0][c]));
    if (longest > 1)
        return line;
    const CodedLine solid = fitSolid(subset, format, 4);
    return solid.placement.error < line.placement.error ? solid : line;
}

/// Appends a color block. Only BC1 has the mode of three colors and transparency.
TB_HD_OUTLINE void writeColorBlock(const BlockTexels& block, bool isBc1, BlockWriter& writer)
{
    PerTexel channels[3];
    std::uint32_t opaque = 0;
    for (int i = 0; i < 16; ++i) {
        for (int c = 0; c < 3; ++c)
            channels[c][i] = static_cast<float>(block.texel[i][c] & 255U);
        opaque |= (!isBc1 || (block.texel[i][3] & 255U) >= 128 ? 1U : 0U) << i;
    }
    const Subset<3> subset = makeSubset<3>(channels, opaque);
    int colors = opaque == kAllTexels ? 4 : 3;
    CodedLine line = fitColors(subset, colors, {.starts = 5, .refinements = 1});
    if (isBc1 && colors == 4 && line.placement.error > 0) {
        const CodedLine ofThree = fitColors(subset, 3, {.starts = 1, .refinements = 0});
        if (ofThree.placement.error < line.placement.error) {
            line = ofThree;
            colors = 3;
        }
    }
    const LineFormat format = colorFormat(colors);

    // The order of the endpoints selects the mode. Equal ones select three colors, but then every index is 0.
    const int order = packRgb565(line.code[0]) - packRgb565(line.code[1]);
    if (colors == 4 ? order < 0 : order > 0)
        line.reverse();
    writer.put(packRgb565(line.code[0]), 16);
    writer.put(packRgb565(line.code[1]), 16);
    for (int i = 0; i < 16; ++i)
        writer.put((opaque >> i & 1U) != 0 ? endpointsFirstIndex(line, i, format.steps) : 3, 2);
}

/// Fits the texels in `mask` with 6 or 8 steps between values from 0 to `highest`.
TB_HD_OUTLINE CodedLine fitChannel(const PerTexel& values, std::uint32_t mask, int stepCount, int highest)
{
    const LineFormat format{{{8, 8, 8, 8}}, {stepCount - 1, stepCount - 1}, Parity::Free, highest};
    const Subset<1> subset = makeSubset<1>(&values, mask);
    CodedLine best = fitLine(subset, format, {.starts = 5, .refinements = 1});

    // Trying the neighboring codes sees what least squares cannot: the decoder's rounding, and texels that change step.
    for (int round = 0; round < 2 && best.placement.error > 0; ++round) {
        const float before = best.placement.error;
        for (int move = 0; move < 9; ++move) {
            if (move == 4)
                continue;
            CodedLine trial{};
            trial.code[0][0] = clampTo(best.code[0][0] + move % 3 - 1, 0, highest);
            trial.code[1][0] = clampTo(best.code[1][0] + move / 3 - 1, 0, highest);
            placeOnCodes(subset, format, trial);
            if (trial.placement.error < best.placement.error)
                best = trial;
        }
        if (best.placement.error == before)
            break;
    }
    return best;
}

/// Appends a single-channel block: BC4, a half of BC5, or BC3's alpha.
TB_HD_OUTLINE void writeChannelBlock(const BlockTexels& block, int channel, bool isSigned, BlockWriter& writer)
{
    // Signed values are moved up by 127. The mode of six steps has two more indices for the ends of the range, which
    // take the texels that are nearer to them than half a step would be.
    const int offset = isSigned ? 127 : 0;
    const int highest = isSigned ? 254 : 255;
    constexpr int kNearEnd = 8;
    PerTexel values;
    std::uint32_t inner = 0;
    int errorAtEnds = 0;
    for (int i = 0; i < 16; ++i) {
        const auto byte = static_cast<int>(block.texel[i][channel] & 255U);
        const int value = isSigned ? greater(signExtend(byte, 8) + offset, 0) : byte;
        const int toEnd = lesser(value, highest - value);
        values[i] = static_cast<float>(value);
        inner |= (toEnd > kNearEnd ? 1U : 0U) << i;
        errorAtEnds += toEnd > kNearEnd ? 0 : toEnd * toEnd;
    }
    CodedLine line = fitChannel(values, kAllTexels, 8, highest);
    Steps steps{7, 7};
    if (line.placement.error > static_cast<float>(errorAtEnds)) {
        const CodedLine ofSix = fitChannel(values, inner, 6, highest);
        if (ofSix.placement.error + static_cast<float>(errorAtEnds) < line.placement.error) {
            line = ofSix;
            steps = {5, 5};
        }
    }

    // The order of the endpoints selects the mode. Equal ones select six steps, but then every index is 0.
    if (steps.last == 7 ? line.code[0][0] < line.code[1][0] : line.code[0][0] > line.code[1][0])
        line.reverse();
    writer.put(line.code[0][0] - offset, 8);
    writer.put(line.code[1][0] - offset, 8);
    for (int i = 0; i < 16; ++i) {
        const int endIndex = values[i] < 128 ? 6 : 7;
        writer.put(steps.last == 7 || (inner >> i & 1U) != 0 ? endpointsFirstIndex(line, i, steps) : endIndex, 3);
    }
}

} // namespace fit

/// Compresses a block to BC1, BC2, BC3, BC4 or BC5, for the least squared error with all channels counting alike.
/// In BC1, exactly the texels whose alpha is below 128 become transparent black. A channel of BC4 or BC5, or BC3's
/// alpha, is exact if it has at most two values.
TB_HD Bits encodeBc1To5(Encoding encoding, const BlockTexels& block)
{
    const bool isSigned = encoding == Encoding::Bc4Snorm || encoding == Encoding::Bc5Snorm;
    BlockWriter writer;
    if (encoding == Encoding::Bc2) {
        for (const Bits& texel : block.texel)
            writer.put(static_cast<int>((texel[3] & 255U) + 8) / 17, 4);
    } else if (encoding != Encoding::Bc1) {
        fit::writeChannelBlock(block, encoding == Encoding::Bc3 ? 3 : 0, isSigned, writer);
    }
    if (encoding == Encoding::Bc5 || encoding == Encoding::Bc5Snorm)
        fit::writeChannelBlock(block, 1, isSigned, writer);
    else if (encoding == Encoding::Bc1 || encoding == Encoding::Bc2 || encoding == Encoding::Bc3)
        fit::writeColorBlock(block, encoding == Encoding::Bc1, writer);
    return writer.bits();
}

} // namespace tb::texel
