#include "capture/RowLikeness.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tb {

RowLikeness::RowLikeness(Bytes bytes, ElementType type, size_t channels)
    : m_values(bytes.size() / elementBytes(scalarOf(type))), m_channels(channels * (isComplex(type) ? 2 : 1))
{
    loadDoubles(scalarOf(type), bytes.data(), elementBytes(scalarOf(type)), m_values.size(), m_values.data());
}

double RowLikeness::distanceAt(size_t texels) const
{
    constexpr size_t kSamples = 2048;
    const size_t lag = texels * m_channels;
    if (lag == 0 || 3 * lag > 2 * m_values.size())
        return NAN;
    // The golden ratio spreads the places evenly, and in step with no row length.
    double sum = 0;
    size_t count = 0;
    for (size_t sample = 0; sample < kSamples; ++sample) {
        const double share = static_cast<double>(sample) * std::numbers::phi;
        const auto at = static_cast<size_t>((share - std::floor(share)) * static_cast<double>(m_values.size() - lag));
        if (const double difference = std::abs(m_values[at] - m_values[at + lag]); std::isfinite(difference)) {
            // The root keeps a few huge values from deciding alone.
            sum += std::sqrt(difference);
            ++count;
        }
    }
    return count > 0 ? sum / static_cast<double>(count) : NAN;
}

bool RowLikeness::standsOut(size_t texels, size_t unit) const
{
    const size_t half = texels / unit / 2 * unit;
    const double own = distanceAt(texels);
    return own < 0.8 * distanceAt(texels - half) && own < 0.8 * distanceAt(texels + half);
}

bool RowLikeness::isRowLength(size_t texels) const
{
    return standsOut(texels, 1);
}

std::optional<size_t> RowLikeness::findRowLength(size_t total, size_t unit) const
{
    constexpr size_t kLeast = 4;
    constexpr size_t kMost = 32768;
    std::optional<size_t> best;
    double least = INFINITY;
    for (size_t units = unit == 1 ? 2 * kLeast : kLeast; units <= kMost && units * unit * kLeast <= total; ++units) {
        const size_t texels = units * unit;
        // A multiple of the row may be as alike by chance.
        if (total % texels == 0 && distanceAt(texels) < 0.95 * least && standsOut(texels, unit))
            std::tie(best, least) = std::pair(texels, distanceAt(texels));
    }
    return best;
}

} // namespace tb
