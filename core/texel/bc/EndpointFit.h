#pragma once

// The search for endpoints in the formats that decode to bytes: all but BC6H.

#include "texel/bc/BlockBits.h"
#include "texel/bc/LineFit.h"

namespace tb::texel::fit {

/// What the lowest bits of the endpoints' codes may be. BC7 stores them once for all channels.
enum class Parity : std::uint8_t { Free, PerEndpoint, PerLine, Odd };

struct LineFormat {
    Vec4<int> bits; ///< Of each channel's codes, parity included: 4 to 8.
    Steps steps;
    Parity parity = Parity::Free;
    int codeLimit = 255; ///< 254 for snorm.

    TB_HD int highestCode(int channel) const { return lesser((1 << bits[channel]) - 1, codeLimit); }
    /// The distance between the codes that a channel can choose from once the parity is set.
    TB_HD int stride() const { return parity == Parity::Free ? 1 : 2; }
};

template <int N>
TB_HD void placeOnCodes(const Subset<N>& subset, const LineFormat& format, CodedLine& coded)
{
    Line line{};
    TB_UNROLL
    for (int c = 0; c < N; ++c) {
        line.end[0][c] = static_cast<float>(widenToByte(coded.code[0][c], format.bits[c]));
        line.end[1][c] = static_cast<float>(widenToByte(coded.code[1][c], format.bits[c]));
    }
    coded.placement = placeTexels(subset, line, format.steps);
}

/// Rounds bytes to codes and widens them again, in arithmetic that is the same for all four channels.
class Quantizer {
public:
    TB_HD explicit Quantizer(const LineFormat& format) : m_stride(static_cast<float>(format.stride()))
    {
        for (int c = 0; c < 4; ++c) {
            const int codes = 1 << format.bits[c];
            m_toCode[c] = static_cast<float>(codes - 1) / 255;
            m_toByte[c] = static_cast<float>((codes + 1) * 256) / static_cast<float>(codes * codes);
            m_lastChoice[c] = format.highestCode(c) >> (format.stride() - 1);
        }
    }

    /// The nearest code of a parity (0 where that is free), after moving by `bias` times the distance between such.
    TB_HD float code(int c, float byte, float parity, float bias) const
    {
        const int choice = roundHalfUp((byte * m_toCode[c] - parity) * (1 / m_stride) + bias);
        return static_cast<float>(clampTo(choice, 0, m_lastChoice[c])) * m_stride + parity;
    }

    /// Equals widenToByte().
    TB_HD float byte(int c, float code) const { return static_cast<float>(static_cast<int>(code * m_toByte[c])); }

private:
    Float4 m_toCode;
    Float4 m_toByte;
    Vec4<int> m_lastChoice;
    float m_stride;
};

/// The codes of one parity pair that cost least, and that cost for each channel.
struct RoundedLine {
    Line codes;
    Float4 cost;
};

/// Rounds the first endpoint in the direction of `bias`, and lets the second make up for it.
TB_HD RoundedLine roundLine(const EndpointCost& cost, const Float4& mean, const Quantizer& quantizer, int parities,
                            float bias)
{
    const float makeUp = cost.ab / greater(cost.bb, 1e-3F);
    const auto firstParity = static_cast<float>(parities & 1);
    const auto secondParity = static_cast<float>(parities >> 1);
    RoundedLine rounded;
    for (int c = 0; c < 4; ++c) {
        const float first = quantizer.code(c, cost.best.end[0][c], firstParity, bias);
        const float firstByte = quantizer.byte(c, first);
        const float second =
            quantizer.code(c, cost.best.end[1][c] + (cost.best.end[0][c] - firstByte) * makeUp, secondParity, 0);
        const float a = firstByte - mean[c];
        const float b = quantizer.byte(c, second) - mean[c];
        rounded.codes.end[0][c] = first;
        rounded.codes.end[1][c] = second;
        rounded.cost[c] = a * (cost.aa * a + 2 * cost.ab * b) + cost.bb * b * b + 2 * cost.bx[c] * (a - b);
    }
    return rounded;
}

/// The codes that suit these weights best, with the texels placed anew between them.
template <int N>
TB_HD_OUTLINE CodedLine codeForWeights(const Subset<N>& subset, const LineFormat& format, const Quantizer& quantizer,
                                       const PerTexel& weights)
{
    const EndpointCost cost = endpointCost(subset, weights);
    CodedLine coded{};
    float leastCost = kNoFit;
    // Bit 0 of `parities` belongs to the first endpoint, and bit 1 to the second.
    const int lastParities = format.parity == Parity::Free ? 0 : 3;
    for (int parities = format.parity == Parity::Odd ? 3 : 0; parities <= lastParities;
         parities += format.parity == Parity::PerLine ? 3 : 1) {
        const RoundedLine both[2] = {roundLine(cost, subset.mean, quantizer, parities, -0.5F),
                                     roundLine(cost, subset.mean, quantizer, parities, 0.5F)};
        float total = 0;
        TB_UNROLL
        for (int c = 0; c < N; ++c)
            total += lesser(both[0].cost[c], both[1].cost[c]);
        if (total >= leastCost)
            continue;
        leastCost = total;
        TB_UNROLL
        for (int c = 0; c < N; ++c) {
            const Line& codes = both[both[1].cost[c] < both[0].cost[c] ? 1 : 0].codes;
            coded.code[0][c] = static_cast<int>(codes.end[0][c]);
            coded.code[1][c] = static_cast<int>(codes.end[1][c]);
        }
    }
    placeOnCodes(subset, format, coded);
    return coded;
}

/// Moves one channel's codes to their neighbors while that lowers the true error. This sees what least squares cannot:
/// the decoder's rounding, and texels that change their step.
template <int N>
TB_HD_OUTLINE void polishLine(const Subset<N>& subset, const LineFormat& format, int rounds, CodedLine& best)
{
    for (int round = 0; round < rounds && best.placement.error > 0; ++round) {
        const float before = best.placement.error;
        for (int move = 0; move < 9 * N; ++move) {
            const int c = move / 9;
            const int first = best.code[0][c] + (move % 3 - 1) * format.stride();
            const int second = best.code[1][c] + (move / 3 % 3 - 1) * format.stride();
            if (move % 9 == 4 || lesser(first, second) < 0 || greater(first, second) > format.highestCode(c))
                continue;
            CodedLine trial = best;
            trial.code[0][c] = first;
            trial.code[1][c] = second;
            placeOnCodes(subset, format, trial);
            if (trial.placement.error < best.placement.error)
                best = trial;
        }
        if (best.placement.error == before)
            break;
    }
}

struct Effort {
    int starts;      ///< 1 to 5 ways to lay the steps along the principal axis.
    int refinements; ///< Turns of the best codes for the weights, then the best weights for the codes.
    int polishRounds;
};

/// The codes and weights with the least error that the effort finds. They are exact for at most two colors that the
/// codes can hold.
template <int N>
TB_HD_OUTLINE CodedLine fitLine(const Subset<N>& subset, const LineFormat& format, Effort effort)
{
    // By how many steps each start reaches past the outermost texels. Refinement alone would stay in a local minimum.
    static constexpr float kOvershoot[5][2] = {{0, 0}, {-0.4F, -0.4F}, {0.8F, -0.3F}, {-0.3F, 0.8F}, {0.8F, 0.8F}};
    const Line span = principalLine(subset);
    const Float4 step = (span.end[1] + span.end[0] * -1.F) * (1 / static_cast<float>(format.steps.last));
    const Quantizer quantizer(format);
    CodedLine best{{}, {{}, kNoFit}};
    for (int start = 0; start < effort.starts && best.placement.error > 0; ++start) {
        const Line line{{span.end[0] + step * -kOvershoot[start][0], span.end[1] + step * kOvershoot[start][1]}};
        const CodedLine trial =
            codeForWeights(subset, format, quantizer, placeTexels(subset, line, format.steps).weight);
        if (trial.placement.error < best.placement.error)
            best = trial;
    }
    for (int round = 0; round < effort.refinements && best.placement.error > 0; ++round) {
        const CodedLine trial = codeForWeights(subset, format, quantizer, best.placement.weight);
        if (trial.placement.error >= best.placement.error)
            break;
        best = trial;
    }
    polishLine(subset, format, effort.polishRounds, best);
    return best;
}

/// The line whose step 1 comes nearest to the mean: a step between two codes reaches bytes that no code does. Of
/// equally good lines it takes a short one, on which GPUs' approximate decoders differ least. The first endpoint lies
/// at most `reach` codes from the mean. The parity must be free.
template <int N>
TB_HD_OUTLINE CodedLine fitSolid(const Subset<N>& subset, const LineFormat& format, int reach)
{
    const Steps steps = format.steps;
    const int numerator = (steps.denominator + steps.last / 2) / steps.last;
    const float weight = static_cast<float>(numerator) / static_cast<float>(steps.denominator);
    const Quantizer quantizer(format);
    CodedLine coded{};
    for (int c = 0; c < N; ++c) {
        const float target = static_cast<float>(roundHalfUp(subset.mean[c]));
        float leastMiss = kNoFit;
        // The first code goes outwards from the nearest, and the second is the one below or above its ideal.
        for (int trial = 0; trial < 2 + 4 * reach && leastMiss > 0; ++trial) {
            const int offset = (trial / 2 % 2 == 0 ? 1 : -1) * ((trial + 2) / 4);
            const float first = quantizer.code(c, target, 0, static_cast<float>(offset));
            const float a = quantizer.byte(c, first);
            const float second = quantizer.code(c, a + (target - a) / weight, 0, trial % 2 == 0 ? -0.5F : 0.5F);
            const float miss =
                fabsf(static_cast<float>(roundHalfUp(a + (quantizer.byte(c, second) - a) * weight)) - target);
            if (miss < leastMiss) {
                leastMiss = miss;
                coded.code[0][c] = static_cast<int>(first);
                coded.code[1][c] = static_cast<int>(second);
            }
        }
    }
    placeOnCodes(subset, format, coded);
    return coded;
}

} // namespace tb::texel::fit
