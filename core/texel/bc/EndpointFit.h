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
    TB_HD explicit Quantizer(const LineFormat& format)
        : m_stride(static_cast<float>(format.stride())), m_perStride(1 / m_stride)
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
        // Truncating instead of rounding down only affects what is clamped to 0 anyway.
        const auto choice = static_cast<int>((byte * m_toCode[c] - parity) * m_perStride + (bias + 0.5F));
        return static_cast<float>(clampTo(choice, 0, m_lastChoice[c])) * m_stride + parity;
    }

    /// Equals widenToByte().
    TB_HD float byte(int c, float code) const { return static_cast<float>(static_cast<int>(code * m_toByte[c])); }

private:
    Float4 m_toCode;
    Float4 m_toByte;
    Vec4<int> m_lastChoice;
    float m_stride;
    float m_perStride;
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
TB_HD CodedLine codeForWeights(const Subset<N>& subset, const LineFormat& format, const Quantizer& quantizer,
                               const PerTexel& weights)
{
    const EndpointCost cost = endpointCost(subset, weights);
    CodedLine coded{};
    float leastCost = kNoFit;
    // Bit 0 of `parities` belongs to the first endpoint, and bit 1 to the second.
    const int lastParities = format.parity == Parity::Free ? 0 : 3;
    for (int parities = format.parity == Parity::Odd ? 3 : 0; parities <= lastParities;
         parities += format.parity == Parity::PerLine ? 3 : 1) {
        const RoundedLine down = roundLine(cost, subset.mean, quantizer, parities, -0.5F);
        const RoundedLine up = roundLine(cost, subset.mean, quantizer, parities, 0.5F);
        float total = 0;
        TB_UNROLL
        for (int c = 0; c < N; ++c)
            total += lesser(down.cost[c], up.cost[c]);
        if (total >= leastCost)
            continue;
        leastCost = total;
        TB_UNROLL
        for (int c = 0; c < N; ++c) {
            const bool isUp = up.cost[c] < down.cost[c];
            coded.code[0][c] = static_cast<int>(isUp ? up.codes.end[0][c] : down.codes.end[0][c]);
            coded.code[1][c] = static_cast<int>(isUp ? up.codes.end[1][c] : down.codes.end[1][c]);
        }
    }
    placeOnCodes(subset, format, coded);
    return coded;
}

struct Effort {
    int starts;      ///< 1 to 5 ways to lay the steps along the principal axis.
    int refinements; ///< Turns of the best codes for the weights, then the best weights for the codes.
};

/// The codes and weights with the least error that the effort finds. They are exact for at most two colors that the
/// codes can hold.
template <int N>
TB_HD_OUTLINE CodedLine fitLine(const Subset<N>& texels, LineFormat format, Effort effort)
{
    // By how many steps each start reaches past the outermost texels. Refinement alone would stay in a local minimum.
    static constexpr float kOvershoot[5][2] = {{0, 0}, {-0.4F, -0.4F}, {0.8F, -0.3F}, {-0.3F, 0.8F}, {0.8F, 0.8F}};
    const Line span = principalLine(texels);
    // Everything below is inlined, so a GPU keeps this copy in registers.
    const Subset<N> subset = texels; // NOLINT(performance-unnecessary-copy-initialization)
    const Float4 step = (span.end[1] + span.end[0] * -1.F) * (1 / static_cast<float>(format.steps.last));
    const Quantizer quantizer(format);
    CodedLine best{{}, {{}, kNoFit}};
    for (int turn = 0; turn < effort.starts + effort.refinements && best.placement.error > 0; ++turn) {
        PerTexel weights = best.placement.weight;
        if (turn < effort.starts) {
            const Line line{{span.end[0] + step * -kOvershoot[turn][0], span.end[1] + step * kOvershoot[turn][1]}};
            weights = placeTexels(subset, line, format.steps).weight;
        }
        const CodedLine trial = codeForWeights(subset, format, quantizer, weights);
        if (trial.placement.error < best.placement.error)
            best = trial;
        else if (turn >= effort.starts)
            break;
    }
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
        const float target = nearestWhole(subset.mean[c]);
        float leastMiss = kNoFit;
        // The first code goes outwards from the nearest, and the second is the one below or above its ideal.
        for (int trial = 0; trial < 2 + 4 * reach && leastMiss > 0; ++trial) {
            const int offset = (trial / 2 % 2 == 0 ? 1 : -1) * ((trial + 2) / 4);
            const float first = quantizer.code(c, target, 0, static_cast<float>(offset));
            const float a = quantizer.byte(c, first);
            const float second = quantizer.code(c, a + (target - a) / weight, 0, trial % 2 == 0 ? -0.5F : 0.5F);
            const float miss = fabsf(nearestWhole(a + kTiesUp + (quantizer.byte(c, second) - a) * weight) - target);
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
