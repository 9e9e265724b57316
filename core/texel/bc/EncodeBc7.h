#pragma once

#include "texel/bc/Bc7.h"
#include "texel/bc/BlockTexels.h"
#include "texel/bc/BlockWriter.h"
#include "texel/bc/EndpointFit.h"
#include "texel/bc/PartitionRanking.h"

namespace tb::texel {

namespace fit {

struct Bc7Source {
    PerTexel channels[4];
    bool isOpaque;
};

/// The choices that a block makes before its endpoints.
struct Bc7Layout {
    int mode;
    int partition = 0;
    int rotation = 0;
    int indexSelection = 0;
};

struct Bc7Candidate {
    Bc7Layout layout;
    CodedLine lines[3]; ///< One for each subset; in modes 4 and 5, that of the colors and then that of alpha.
    float error;
};

TB_HD int lineCount(const Bc7Mode& mode)
{
    return mode.secondIndex != 0 ? 2 : mode.subsets;
}

TB_HD Steps stepsOfIndex(int bits)
{
    return {(1 << bits) - 1, 64};
}

/// The format of one of a candidate's lines.
TB_HD LineFormat bc7LineFormat(const Bc7Layout& layout, int line)
{
    const Bc7Mode mode = bc7Mode(layout.mode);
    if (mode.secondIndex != 0) {
        const int bits = line == 0 ? mode.color : mode.alpha;
        return {{{bits, bits, bits, bits}},
                stepsOfIndex(line == layout.indexSelection ? mode.index : mode.secondIndex)};
    }
    const int bits = mode.color + (mode.parityPerSubset != 0 ? 1 : 0);
    const Parity parity = mode.parityPerSubset == 2 ? Parity::PerEndpoint : Parity::PerLine;
    return {{{bits, bits, bits, bits}}, stepsOfIndex(mode.index), mode.parityPerSubset != 0 ? parity : Parity::Free};
}

TB_HD_OUTLINE CodedLine fitBc7Line(const Bc7Source& source, const Bc7Layout& layout, int line, Effort effort)
{
    const Bc7Mode mode = bc7Mode(layout.mode);
    LineFormat format = bc7LineFormat(layout, line);

    // In modes 4 and 5, a rotation gives one of the colors the separate line, and alpha that color's place.
    const int separate = (layout.rotation + 3) % 4;
    if (mode.secondIndex != 0 && line == 1)
        return fitLine(makeSubset<1>(&source.channels[separate], kAllTexels), format, effort);
    const std::uint32_t mask = subsetMask(mode.subsets, layout.partition, line);
    if (mode.secondIndex == 0 && !source.isOpaque)
        return fitLine(makeSubset<4>(source.channels, mask), format, effort);

    // All other modes share one call, so that GPU threads which chose different ones still run together.
    PerTexel rotated[3];
    for (int c = 0; c < 3 && layout.rotation != 0; ++c)
        rotated[c] = source.channels[c == separate ? 3 : c];
    // An alpha of 255 needs odd codes.
    if (mode.alpha != 0 && mode.parityPerSubset != 0)
        format.parity = Parity::Odd;
    CodedLine colors = fitLine(makeSubset<3>(layout.rotation != 0 ? rotated : source.channels, mask), format, effort);
    if (source.isOpaque)
        colors.code[0][separate] = colors.code[1][separate] = format.highestCode(separate);
    return colors;
}

/// A thorough fit is not expected to overtake one whose quick fit was better by more than this factor.
constexpr float kContenderRatio = 1.2F;

/// The layouts whose quick fits were best so far, best first.
struct Bc7Shortlist {
    static constexpr int kLength = 2;
    Bc7Layout layouts[kLength] = {};
    float errors[kLength] = {kNoFit, kNoFit};
};

/// The thorough fit. It gives up, with an error of at least `limit`, as soon as it reaches that.
TB_HD_OUTLINE Bc7Candidate fitBc7Layout(const Bc7Source& source, const Bc7Layout& layout, float limit)
{
    Bc7Candidate candidate{layout, {}, 0};
    for (int line = 0; line < lineCount(bc7Mode(layout.mode)) && candidate.error < limit; ++line) {
        candidate.lines[line] = fitBc7Line(source, layout, line, {.starts = 5, .refinements = 2});
        candidate.error += candidate.lines[line].placement.error;
    }
    return candidate;
}

/// The error that a quick fit must stay below to get on the list.
TB_HD float contenderLimit(const Bc7Shortlist& list)
{
    return lesser(list.errors[Bc7Shortlist::kLength - 1], list.errors[0] * kContenderRatio);
}

/// The quick fit, which puts the layout on the list if it does well.
TB_HD_OUTLINE void tryBc7Layout(const Bc7Source& source, const Bc7Layout& layout, Bc7Shortlist& list)
{
    const float limit = contenderLimit(list);
    float error = 0;
    for (int line = 0; line < lineCount(bc7Mode(layout.mode)) && error < limit; ++line)
        error += fitBc7Line(source, layout, line, {.starts = 1, .refinements = 0}).placement.error;
    if (error >= limit)
        return;
    int place = Bc7Shortlist::kLength - 1;
    for (; place > 0 && error < list.errors[place - 1]; --place) {
        list.errors[place] = list.errors[place - 1];
        list.layouts[place] = list.layouts[place - 1];
    }
    list.errors[place] = error;
    list.layouts[place] = layout;
}

/// Tries a mode with its most promising partitions.
TB_HD_OUTLINE void tryBc7Partitions(const Bc7Source& source, const PartitionRanking& ranking, int modeNumber, int tries,
                                    Bc7Shortlist& list)
{
    const Bc7Mode mode = bc7Mode(modeNumber);
    const Steps steps = stepsOfIndex(mode.index);
    std::uint64_t taken = 0;
    for (int attempt = 0; attempt < tries; ++attempt) {
        const int partition = ranking.takeBest(1 << mode.partition, steps, taken);
        if (ranking.estimate(partition, steps) >= list.errors[0])
            break;
        tryBc7Layout(source, {modeNumber, partition}, list);
    }
}

TB_HD Bc7Shortlist shortlistBc7Layouts(const Bc7Source& source)
{
    Bc7Shortlist list;
    tryBc7Layout(source, {6}, list);
    if (list.errors[0] == 0)
        return list;
    if (source.isOpaque) {
        const Subset<3> block = makeSubset<3>(source.channels, kAllTexels);
        PartitionRanking ranking = rankPartitions(block, 2, 64);
        tryBc7Partitions(source, ranking, 3, 3, list);
        tryBc7Partitions(source, ranking, 1, 3, list);
        // The endpoints of three subsets are so coarse that they rarely beat a small error.
        constexpr float kSmallError = 96;
        if (list.errors[0] > kSmallError) {
            ranking = rankPartitions(block, 3, 64);
            tryBc7Partitions(source, ranking, 0, 2, list);
            tryBc7Partitions(source, ranking, 2, 2, list);
        }
    } else {
        tryBc7Partitions(source, rankPartitions(makeSubset<4>(source.channels, kAllTexels), 2, 64), 7, 4, list);
    }
    // A separate line for an alpha that is constant would be wasted.
    for (int rotation = source.isOpaque ? 1 : 0; rotation < 4; ++rotation) {
        tryBc7Layout(source, {5, 0, rotation}, list);
        tryBc7Layout(source, {4, 0, rotation, 0}, list);
        tryBc7Layout(source, {4, 0, rotation, 1}, list);
    }
    return list;
}

/// Mode 5 holds any one color exactly: alpha has 8 bits, and a step between 7-bit codes reaches every byte.
TB_HD Bc7Candidate solidBc7(const Bc7Source& source)
{
    Bc7Candidate candidate{{5}, {}, 0};
    candidate.lines[0] = fitSolid(makeSubset<3>(source.channels, kAllTexels), bc7LineFormat(candidate.layout, 0), 4);
    candidate.lines[1].code[0][0] = candidate.lines[1].code[1][0] = static_cast<int>(source.channels[3][0]);
    return candidate;
}

TB_HD void writeBc7Endpoints(const Bc7Mode& mode, const CodedLine* lines, BlockWriter& writer)
{
    const int parityBits = mode.parityPerSubset != 0 ? 1 : 0;
    for (int c = 0; c < 4; ++c) {
        for (int end = 0; end < 2 * mode.subsets; ++end) {
            const int code = c == 3 && mode.secondIndex != 0 ? lines[1].code[end][0] : lines[end / 2].code[end % 2][c];
            writer.put(code >> parityBits, c == 3 ? mode.alpha : mode.color);
        }
    }
    for (int subset = 0; subset < mode.subsets; ++subset)
        for (int end = 0; end < mode.parityPerSubset; ++end)
            writer.put(lines[subset].code[end][0], 1);
}

TB_HD_OUTLINE Bits writeBc7(Bc7Candidate candidate)
{
    const Bc7Layout& layout = candidate.layout;
    const Bc7Mode mode = bc7Mode(layout.mode);
    const bool hasSecondIndex = mode.secondIndex != 0;
    for (int line = 0; line < lineCount(mode); ++line) {
        const int anchor = hasSecondIndex ? 0 : anchorOf(mode.subsets, layout.partition, line);
        if (candidate.lines[line].placement.weight[anchor] > 0.5F)
            candidate.lines[line].reverse();
    }

    BlockWriter writer;
    writer.put(1 << layout.mode, layout.mode + 1);
    writer.put(layout.partition, mode.partition);
    writer.put(layout.rotation, mode.rotation);
    writer.put(layout.indexSelection, mode.indexSelection);
    writeBc7Endpoints(mode, candidate.lines, writer);
    const std::uint32_t anchors = anchorMask(mode.subsets, layout.partition);
    for (int set = 0; set < (hasSecondIndex ? 2 : 1); ++set) {
        const int bits = set == 0 ? mode.index : mode.secondIndex;
        for (int i = 0; i < 16; ++i) {
            const int line = hasSecondIndex ? set ^ layout.indexSelection : subsetOf(mode.subsets, layout.partition, i);
            writer.put(candidate.lines[line].placement.index(i, stepsOfIndex(bits)),
                       bits - static_cast<int>(anchors >> i & 1U));
        }
    }
    return writer.bits();
}

TB_HD_OUTLINE Bits searchBc7(const BlockTexels& block)
{
    Bc7Source source{{}, true};
    for (int i = 0; i < 16; ++i) {
        for (int c = 0; c < 4; ++c)
            source.channels[c][i] = static_cast<float>(block.texel[i][c] & 255U);
        source.isOpaque = source.isOpaque && source.channels[3][i] == 255;
    }
    if (isSolid(makeSubset<4>(source.channels, kAllTexels)))
        return writeBc7(solidBc7(source));

    const Bc7Shortlist list = shortlistBc7Layouts(source);
    Bc7Candidate best = fitBc7Layout(source, list.layouts[0], kNoFit);
    for (int place = 1; place < Bc7Shortlist::kLength && list.errors[place] < list.errors[0] * kContenderRatio;
         ++place) {
        const Bc7Candidate other = fitBc7Layout(source, list.layouts[place], best.error);
        if (other.error < best.error)
            best = other;
    }
    return writeBc7(best);
}

} // namespace fit

/// Compresses a block to BC7, for the least squared error with all four channels counting alike. A block of one color
/// is exact, and an opaque block stays opaque.
TB_HD Bits encodeBc7(const BlockTexels& block)
{
    return fit::searchBc7(block);
}

} // namespace tb::texel
