#pragma once

// BC6H interpolates the bits of halves, which grow like a logarithm, and the error is relative too: a dark texel counts
// as much as a bright one. But a channel near 0 spans most of those bits while it adds nothing to its texel, so each
// value is measured on top of a share of the texel's largest channel.

#include "texel/bc/BlockTexels.h"
#include "texel/bc/LineFit.h"

namespace tb::texel::fit {

/// Signed values are moved up by this much while they are fitted, which interpolation does not notice.
constexpr int kBc6hSignedOffset = 32768;

/// The interpolated value of least magnitude that decodes to a half, or to the nearest that the format has.
TB_HD int bc6hTarget(std::uint32_t half, bool isSigned)
{
    constexpr int kInfinity = 0x7c00;
    const bool isNegative = (half & 0x8000U) != 0;
    int magnitude = static_cast<int>(half & 0x7fffU);
    magnitude = magnitude > kInfinity || (isNegative && !isSigned) ? 0 : lesser(magnitude, kInfinity - 1);
    if (!isSigned)
        return (magnitude * 64 + 30) / 31;
    return kBc6hSignedOffset + (isNegative ? -1 : 1) * ((magnitude * 32 + 30) / 31);
}

/// The texels of a block, and how much a miss in each matters.
class Bc6hTexels {
public:
    bool isSigned;
    /// The interpolated values times their channel's emphasis, so that lines are fitted to the channels that matter.
    PerTexel channels[3];

    TB_HD Bc6hTexels(const BlockTexels& block, bool hasSign)
        : isSigned(hasSign), m_zero(hasSign ? kBc6hSignedOffset : 0), m_toBits(hasSign ? 31 * 256 : 31 * 128)
    {
        float leastRatio = 1;
        for (int i = 0; i < 16; ++i) {
            float smallest = kNoFit;
            m_floor[i] = 0;
            for (int c = 0; c < 3; ++c) {
                channels[c][i] = static_cast<float>(bc6hTarget(block.texel[i][c], isSigned));
                smallest = lesser(smallest, magnitudeOf(channels[c][i]));
                m_floor[i] = greater(m_floor[i], magnitudeOf(channels[c][i]));
            }
            leastRatio = lesser(leastRatio, (smallest + kLeastMagnitude) / (m_floor[i] + kLeastMagnitude));
        }
        // Where no channel is below a quarter of its texel's largest, each is measured by itself.
        const float share = greater(1 - 4 * leastRatio, 0.F);
        Float4 weights{};
        for (int i = 0; i < 16; ++i) {
            m_floor[i] = m_floor[i] * share + kLeastMagnitude;
            for (int c = 0; c < 3; ++c) {
                const float magnitude = magnitudeOf(channels[c][i]) + kLeastMagnitude;
                m_wanted[c][i] = measured(channels[c][i], i);
                weights[c] += magnitude / (magnitude + m_floor[i]);
            }
        }
        const float least = lesser(lesser(weights[0], weights[1]), weights[2]);
        for (int c = 0; c < 3; ++c) {
            m_emphasis[c] = nearestWhole(lesser(weights[c] / least, 64.F) * 4) / 4;
            for (int i = 0; i < 16; ++i)
                channels[c][i] *= m_emphasis[c];
        }
    }

    TB_HD Line emphasized(Line line) const
    {
        for (int c = 0; c < 3; ++c) {
            line.end[0][c] *= m_emphasis[c];
            line.end[1][c] *= m_emphasis[c];
        }
        return line;
    }

    /// The opposite of emphasized(). An end that overshoots its texels would multiply them, so it may do so only a
    /// little.
    TB_HD Line restored(Line line, const Subset<3>& subset) const
    {
        for (int c = 0; c < 3; ++c) {
            float lowest = kNoFit;
            float highest = 0;
            for (int i = 0; i < 16; ++i) {
                lowest = subset.member[i] != 0 ? lesser(lowest, channels[c][i]) : lowest;
                highest = greater(highest, channels[c][i] * subset.member[i]);
            }
            const float slack = kSlack * m_emphasis[c];
            for (Float4& end : line.end)
                end[c] = clampTo(end[c], lowest - slack, highest + slack) / m_emphasis[c];
        }
        return line;
    }

    /// Of the members at these weights on a line that is not emphasized, in squared steps of the interpolated values.
    TB_HD float errorOf(const Line& line, const PerTexel& weights, const PerTexel& members) const
    {
        PerTexel errors{};
        for (int c = 0; c < 3; ++c) {
            const float origin = line.end[0][c] + kTiesUp;
            const float direction = line.end[1][c] - line.end[0][c];
            for (int i = 0; i < 16; ++i) {
                const float miss = measured(nearestWhole(origin + direction * weights[i]), i) - m_wanted[c][i];
                errors[i] += miss * miss;
            }
        }
        return sumOfProducts(errors, members) / (m_toBits * m_toBits);
    }

private:
    static constexpr float kSlack = 256;
    /// Magnitudes are floats with the bits of a half and this added to the exponent, which keeps them normal.
    static constexpr int kBias = 64 << 23;
    static constexpr float kLeastMagnitude = 0x1p-63F;

    TB_HD float magnitudeOf(float interpolated) const
    {
        return bitCast<float>(static_cast<int>(fabsf(interpolated - m_zero) * m_toBits) + kBias) - kLeastMagnitude;
    }

    /// The bits of a float are a logarithm too.
    TB_HD float measured(float interpolated, int texel) const
    {
        const int above = bitCast<int>(magnitudeOf(interpolated) + m_floor[texel]) - bitCast<int>(m_floor[texel]);
        return copysignf(static_cast<float>(above), interpolated - m_zero);
    }

    float m_zero;
    float m_toBits; ///< From an interpolated magnitude to the bits of a float.
    Float4 m_emphasis{};
    PerTexel m_floor;     ///< What each texel's values are measured on top of.
    PerTexel m_wanted[3]; ///< As measured().
};

} // namespace tb::texel::fit
