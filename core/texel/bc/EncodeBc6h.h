#pragma once

#include "texel/bc/Bc6h.h"
#include "texel/bc/Bc6hError.h"
#include "texel/bc/BlockTexels.h"
#include "texel/bc/BlockWriter.h"
#include "texel/bc/PartitionRanking.h"

namespace tb::texel {

namespace fit {

constexpr int kFirstOneSubsetBc6hMode = 10;

/// A block split by one partition, or left whole.
struct Bc6hSplit {
    const Bc6hTexels* texels;
    bool isSigned;
    int subsetCount;
    int partition;
    Subset<3> subsets[2]; ///< Of the emphasized channels.
    int anchors[2];

    TB_HD Steps steps() const { return {subsetCount == 2 ? 7 : 15, 64}; }
};

struct Bc6hCandidate {
    int mode;
    CodedLine lines[2]; ///< With whole codes, not differences.
    float error;
};

TB_HD int highestBc6hCode(int precision, bool isSigned)
{
    return (1 << (isSigned ? precision - 1 : precision)) - 1;
}

/// Each code stands for the middle of an equal share of the range, so rounding the magnitude down finds the nearest.
TB_HD int quantizeBc6h(float value, int precision, bool isSigned)
{
    const int whole = static_cast<int>(nearestWhole(clampTo(value, 0.F, 65535.F))) - (isSigned ? kBc6hSignedOffset : 0);
    const int magnitude =
        lesser((whole < 0 ? -whole : whole) >> (16 - precision), highestBc6hCode(precision, isSigned));
    return whole < 0 ? -magnitude : magnitude;
}

/// Pulls the codes into the mode's reach from the first endpoint. Returns by how many codes the farthest was moved.
TB_HD int clampToDeltas(const Bc6hMode& mode, int subsetCount, CodedLine* lines)
{
    int farthest = 0;
    for (int c = 0; c < 3 && mode.deltaBits[c] < mode.precision; ++c) {
        const int base = lines[0].code[0][c];
        const int reach = 1 << (mode.deltaBits[c] - 1);
        for (int end = 1; end < 2 * subsetCount; ++end) {
            int& code = lines[end / 2].code[end % 2][c];
            const int clamped = clampTo(code, base - reach, base + reach - 1);
            farthest = greater(farthest, greater(code - clamped, clamped - code));
            code = clamped;
        }
    }
    return farthest;
}

/// Makes a candidate's codes storable, measures it, and keeps it if it is the best so far.
TB_HD_OUTLINE void tryBc6hCodes(const Bc6hSplit& split, Bc6hCandidate candidate, Bc6hCandidate& best)
{
    // An endpoint that has to move by more than the whole error is not worth measuring.
    const Bc6hMode& mode = bc6hMode(candidate.mode);
    const auto moved =
        static_cast<float>(clampToDeltas(mode, split.subsetCount, candidate.lines) << (16 - mode.precision));
    if (moved * moved > best.error)
        return;
    candidate.error = 0;
    for (int subset = 0; subset < split.subsetCount; ++subset) {
        CodedLine& coded = candidate.lines[subset];
        Line line{};
        for (int end = 0; end < 2; ++end)
            for (int c = 0; c < 3; ++c)
                line.end[end][c] =
                    static_cast<float>(detail::unquantizeBc6h(coded.code[end][c], mode.precision, split.isSigned) +
                                       (split.isSigned ? kBc6hSignedOffset : 0));
        coded.placement = placeTexels(split.subsets[subset], split.texels->emphasized(line), split.steps());
        coded.placement.error = split.texels->errorOf(line, coded.placement.weight, split.subsets[subset].member);
        candidate.error += coded.placement.error;
        if (candidate.error >= best.error)
            return;
        if (coded.placement.weight[split.anchors[subset]] > 0.5F)
            coded.reverse();
    }
    // Reversing the first line changes what the differences count from.
    if (clampToDeltas(mode, split.subsetCount, candidate.lines) == 0)
        best = candidate;
}

/// Tries the lines in every mode that has their number of subsets.
TB_HD_OUTLINE void tryBc6hModes(const Bc6hSplit& split, const Line* lines, Bc6hCandidate& best)
{
    // Backwards, since the last mode of two subsets reaches any endpoints and so sets a limit for the others.
    const int first = split.subsetCount == 2 ? 0 : kFirstOneSubsetBc6hMode;
    for (int number = split.subsetCount == 2 ? kFirstOneSubsetBc6hMode - 1 : 13; number >= first; --number) {
        Bc6hCandidate candidate{number, {}, 0};
        for (int end = 0; end < 2 * split.subsetCount; ++end)
            for (int c = 0; c < 3; ++c)
                candidate.lines[end / 2].code[end % 2][c] =
                    quantizeBc6h(lines[end / 2].end[end % 2][c], bc6hMode(number).precision, split.isSigned);
        tryBc6hCodes(split, candidate, best);
    }
}

TB_HD_OUTLINE Bc6hSplit splitBc6h(const Bc6hTexels& texels, int subsetCount, int partition)
{
    Bc6hSplit split{&texels, texels.isSigned, subsetCount, partition, {}, {}};
    for (int subset = 0; subset < subsetCount; ++subset) {
        split.subsets[subset] = makeSubset<3>(texels.channels, subsetMask(subsetCount, partition, subset));
        split.anchors[subset] = anchorOf(subsetCount, partition, subset);
    }
    return split;
}

/// Fits each subset by least squares, without regard to codes, and then looks for the mode that holds the lines best.
TB_HD_OUTLINE Bc6hCandidate fitBc6hSplit(const Bc6hSplit& split)
{
    Line lines[2] = {};
    for (int index = 0; index < split.subsetCount; ++index) {
        const Subset<3>& subset = split.subsets[index];
        Line line = principalLine(subset);
        for (int round = 0; round < 2; ++round) {
            const Placement placement = placeTexels(subset, line, split.steps());
            line = endpointCost(subset, placement.weight).best;
            if (placement.weight[split.anchors[index]] > 0.5F)
                line = {{line.end[1], line.end[0]}};
        }
        lines[index] = split.texels->restored(line, subset);
    }
    Bc6hCandidate best{0, {}, kNoFit};
    tryBc6hModes(split, lines, best);
    return best;
}

/// Moves one channel of one line to the neighboring codes while that lowers the error.
TB_HD void polishBc6h(const Bc6hSplit& split, Bc6hCandidate& best)
{
    const int highest = highestBc6hCode(bc6hMode(best.mode).precision, split.isSigned);
    const int lowest = split.isSigned ? -highest : 0;
    for (int round = 0; round < 1 && best.error > 0; ++round) {
        const float before = best.error;
        for (int move = 0; move < 27 * split.subsetCount; ++move) {
            if (move % 9 == 4)
                continue;
            Bc6hCandidate trial = best;
            CodedLine& line = trial.lines[move / 27];
            const int c = move / 9 % 3;
            line.code[0][c] = clampTo(line.code[0][c] + move % 3 - 1, lowest, highest);
            line.code[1][c] = clampTo(line.code[1][c] + move / 3 % 3 - 1, lowest, highest);
            tryBc6hCodes(split, trial, best);
        }
        if (best.error == before)
            break;
    }
}

TB_HD Bits writeBc6h(const Bc6hSplit& split, const Bc6hCandidate& candidate)
{
    const int number = candidate.mode;
    const Bc6hMode& mode = bc6hMode(number);
    BlockWriter writer;
    if (number < 2)
        writer.put(number, 2);
    else
        writer.put(split.subsetCount == 2 ? (number - 2) << 2 | 2 : (number - kFirstOneSubsetBc6hMode) << 2 | 3, 5);
    for (int index = 0; index < mode.runCount; ++index) {
        const Bc6hMode::Run run = mode.runs[index];
        int code = candidate.lines[run.endpoint / 2].code[run.endpoint % 2][run.channel];
        if (run.endpoint > 0 && mode.deltaBits[run.channel] < mode.precision)
            code -= candidate.lines[0].code[0][run.channel];
        writer.put(code >> run.lowestBit, run.bits);
    }
    if (split.subsetCount == 2)
        writer.put(split.partition, 5);
    const std::uint32_t anchors = anchorMask(split.subsetCount, split.partition);
    for (int i = 0; i < 16; ++i) {
        const CodedLine& line = candidate.lines[subsetOf(split.subsetCount, split.partition, i)];
        writer.put(line.placement.index(i, split.steps()),
                   (split.subsetCount == 2 ? 3 : 4) - static_cast<int>(anchors >> i & 1U));
    }
    return writer.bits();
}

TB_HD_OUTLINE Bits searchBc6h(const BlockTexels& block, bool isSigned)
{
    const Bc6hTexels texels(block, isSigned);
    Bc6hSplit bestSplit = splitBc6h(texels, 1, 0);
    Bc6hCandidate best = fitBc6hSplit(bestSplit);
    if (best.error == 0)
        return writeBc6h(bestSplit, best);

    const PartitionRanking ranking = rankPartitions(bestSplit.subsets[0], 2, 32);
    std::uint64_t taken = 0;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Bc6hSplit split = splitBc6h(texels, 2, ranking.takeBest(32, {7, 64}, taken));
        const Bc6hCandidate candidate = fitBc6hSplit(split);
        if (candidate.error < best.error) {
            best = candidate;
            bestSplit = split;
        }
    }
    polishBc6h(bestSplit, best);
    return writeBc6h(bestSplit, best);
}

} // namespace fit

/// Compresses a block of halves to BC6H. NaN becomes 0, an infinity the largest half, and, unless the format is signed,
/// a negative value 0. A block of one color is exact.
TB_HD Bits encodeBc6h(const BlockTexels& block, bool isSigned)
{
    return fit::searchBc6h(block, isSigned);
}

} // namespace tb::texel
