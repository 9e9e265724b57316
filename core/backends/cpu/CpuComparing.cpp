// Both passes work on runs of values as they lie in a row, channel after channel, in loops that the compiler turns into
// vector instructions. Each place in a run has sums of its own, so the width of the vectors changes no result.

#include "cpu/CpuComparing.h"

#include "base/Checked.h"
#include "base/Parallel.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace tb::cpu {
namespace {

using Plain = texel::Source<texel::LinearStorage>;
using texel::ChannelErrors;
using texel::Encoding;
using texel::Int3;
using texel::kSsimMoments;
using texel::kSsimReach;
using texel::kSsimSide;

constexpr int kRunValues = 256;

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] void withAvx2(const Work& work)
{
    work();
}
#endif

template <class Work>
void withWidestVectors(const Work& work)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return withAvx2(work);
#endif
    work();
}

template <class Code, class ToValue>
void convertCodes(const unsigned char* codes, int count, double* __restrict values, ToValue toValue)
{
    for (int i = 0; i < count; ++i) {
        Code code;
        std::memcpy(&code, codes + i * sizeof code, sizeof code);
        values[i] = toValue(code);
    }
}

/// What texel::comparedValues() gives for so many texels of a row.
[[gnu::noinline]] void loadRun(const Plain& source, bool byCodes, Int3 at, int texels, double* values)
{
    const Encoding encoding = source.format.encoding;
    const unsigned char* codes = source.storage.planes[0].at(at.x, at.y, at.z);
    const int count = texels * source.format.channels;
    const auto asItIs = [](auto code) { return static_cast<double>(code); };
    const float divisor =
        texel::isNormalized(encoding) && !byCodes ? static_cast<float>(texel::fullScaleCode(encoding, 0)) : 1;
    const float least = divisor > 1 ? -1 : -INFINITY;
    const auto scaled = [=](auto code) { return texel::greater(static_cast<float>(code) / divisor, least); };
    withWidestVectors([=] {
        switch (encoding) {
        case Encoding::U8:
        case Encoding::Unorm8: return convertCodes<std::uint8_t>(codes, count, values, scaled);
        case Encoding::I8:
        case Encoding::Snorm8: return convertCodes<std::int8_t>(codes, count, values, scaled);
        case Encoding::U16:
        case Encoding::Unorm16: return convertCodes<std::uint16_t>(codes, count, values, scaled);
        case Encoding::I16:
        case Encoding::Snorm16: return convertCodes<std::int16_t>(codes, count, values, scaled);
        case Encoding::U32: return convertCodes<std::uint32_t>(codes, count, values, asItIs);
        case Encoding::I32: return convertCodes<std::int32_t>(codes, count, values, asItIs);
        case Encoding::F32: return convertCodes<float>(codes, count, values, asItIs);
        case Encoding::F16:
            return convertCodes<std::uint16_t>(codes, count, values,
                                               [](std::uint16_t half) { return texel::halfToFloat(half); });
        default:
            for (int i = 0; i < count; ++i)
                values[i] = texel::comparedValues(Encoding::Unorm1010102,
                                                  source.storage.load(0, at.x + i / 4, at.y, at.z), byCodes)[i % 4];
        }
    });
}

/// Calls work(begin, end) for shares of `count` tasks, and merges what they return in their order.
template <class Sums, class Work>
Sums totalOfShares(size_t count, size_t leastTogether, const Work& work)
{
    const size_t together = std::max(divideRoundingUp(count, 64), leastTogether);
    std::vector<Sums> shares(divideRoundingUp(count, together));
    parallelFor(count, together, [&](size_t begin, size_t end) { shares[begin / together] = work(begin, end); });
    Sums total;
    for (const Sums& share : shares)
        total.merge(share);
    return total;
}

class ErrorRuns {
public:
    ErrorRuns()
    {
        for (int k = 0; k < ChannelErrors::GreatestCount; ++k)
            std::ranges::fill(m_greatest[k], ChannelErrors().greatest[k]);
    }

    void add(const Plain& values, const Plain& reference, texel::ErrorPass pass, Int3 at, int texels)
    {
        loadRun(values, pass.byCodes, at, texels, m_values);
        loadRun(reference, pass.byCodes, at, texels, m_references);
        withWidestVectors([this, pass, count = texels * values.format.channels] {
            if (pass.isRelative)
                addLoaded({.isRelative = true}, count);
            else
                addLoaded({}, count);
        });
    }

    texel::ErrorSums total(int channels) const
    {
        texel::ErrorSums sums;
        for (int i = 0; i < kRunValues; ++i) {
            ChannelErrors one;
            for (int k = 0; k < ChannelErrors::GreatestCount; ++k)
                one.greatest[k] = m_greatest[k][i];
            for (int k = 0; k < ChannelErrors::SumCount; ++k)
                one.sums[k] = m_sums[k][i];
            sums.channels[i % channels].merge(one);
        }
        return sums;
    }

private:
    void addLoaded(texel::ErrorPass pass, int count)
    {
        for (int i = 0; i < count; ++i) {
            const ChannelErrors one = pass(m_values[i], m_references[i]);
            for (int k = 0; k < ChannelErrors::GreatestCount; ++k)
                m_greatest[k][i] = texel::greater(m_greatest[k][i], one.greatest[k]);
            for (int k = 0; k < ChannelErrors::SumCount; ++k)
                m_sums[k][i] += one.sums[k];
        }
    }

    /// The padding keeps the rows from sharing sets of the cache.
    static constexpr int kPitch = kRunValues + 8;
    alignas(64) double m_values[kPitch] = {};
    double m_references[kPitch] = {};
    double m_greatest[ChannelErrors::GreatestCount][kPitch];
    double m_sums[ChannelErrors::SumCount][kPitch] = {};
};

/// Goes down strips of windows, and keeps the last rows that it has blurred along their length.
class SsimStrips {
public:
    SsimStrips(const Plain& first, const Plain& second, const texel::SsimPass& pass, const texel::LinearPlane& map)
        : m_sources{first, second}, m_pass(pass), m_map(map), m_channels(first.format.channels)
    {
        for (int i = 0; i < kPitch; ++i)
            m_centers[i] = pass.centers[i % m_channels];
    }

    /// `corner` counts from the pass's first window.
    void add(Int3 corner, int columns, int rows)
    {
        for (int row = 0; row < rows + 2 * kSsimReach; ++row) {
            const int y = texel::mirroredInto(m_pass.top + corner.y + row - kSsimReach, m_sources[0].size.y);
            for (size_t side = 0; side < m_sources.size(); ++side)
                loadMirrored(side, {m_pass.left + corner.x - kSsimReach, y, corner.z}, columns + 2 * kSsimReach);
            const int top = row - 2 * kSsimReach;
            withWidestVectors([this, row, top, count = columns * m_channels] {
                blurAlong(row % kSsimSide, count);
                if (top >= 0)
                    blurDown(top, count);
            });
            if (top >= 0 && m_map.corner != nullptr)
                writeMap(m_map.at(corner.x, corner.y + top, corner.z), columns);
        }
    }

    texel::SsimSums total() const
    {
        texel::SsimSums sums;
        for (int i = 0; i < kRunValues; ++i) {
            if (i % m_channels < m_pass.channels)
                sums.merge({m_sums[i], m_windows[i]});
        }
        return sums;
    }

private:
    void loadMirrored(size_t side, Int3 at, int texels)
    {
        const Plain& source = m_sources[side];
        for (int done = 0, length = 0; done < texels; done += length) {
            const int x = texel::mirroredInto(at.x + done, source.size.x);
            length = x == at.x + done ? std::min(texels - done, source.size.x - x) : 1;
            loadRun(source, m_pass.byCodes, {x, at.y, at.z}, length,
                    &m_loaded[side][std::ptrdiff_t{done} * m_channels]);
        }
    }

    void blurAlong(int slot, int count)
    {
        const int step = m_channels;
        for (int i = 0; i < count + 2 * kSsimReach * step; ++i) {
            const double a = m_loaded[0][i] - m_centers[i];
            const double b = m_loaded[1][i] - m_centers[i];
            m_moments[0][i] = a + b;
            m_moments[1][i] = a - b;
            m_moments[2][i] = (a + b) * (a + b);
            m_moments[3][i] = (a - b) * (a - b);
        }
        for (int moment = 0; moment < kSsimMoments; ++moment) {
            for (int i = 0; i < count; ++i)
                m_rows[slot][moment][i] = texel::ssimBlur([&](int tap) { return m_moments[moment][i + tap * step]; });
        }
    }

    void blurDown(int top, int count)
    {
        std::array<int, kSsimSide> slots{};
        for (int tap = 0; tap < kSsimSide; ++tap)
            slots[tap] = (top + tap) % kSsimSide;
        for (int moment = 0; moment < kSsimMoments; ++moment) {
            for (int i = 0; i < count; ++i)
                m_moments[moment][i] = texel::ssimBlur([&](int tap) { return m_rows[slots[tap]][moment][i]; });
        }
        const texel::SsimPass pass = m_pass;
        for (int i = 0; i < count; ++i) {
            m_figures[i] = pass(m_centers[i], m_moments[0][i], m_moments[1][i], m_moments[2][i], m_moments[3][i]);
            texel::SsimSums sums{m_sums[i], m_windows[i]};
            sums.add(m_figures[i]);
            m_sums[i] = sums.sum;
            m_windows[i] = sums.windows;
        }
    }

    void writeMap(unsigned char* row, int columns) const
    {
        for (int x = 0; x < columns; ++x) {
            double total = 0;
            for (int c = 0; c < m_pass.channels; ++c)
                total += m_figures[x * m_channels + c];
            const float mean = m_pass.mapped(total);
            std::memcpy(row + x * sizeof mean, &mean, sizeof mean);
        }
    }

    static constexpr int kPitch = kRunValues + 2 * kSsimReach * 4;
    alignas(64) double m_rows[kSsimSide][kSsimMoments][kPitch] = {};
    double m_loaded[2][kPitch] = {};
    double m_centers[kPitch] = {};
    double m_moments[kSsimMoments][kPitch] = {};
    double m_figures[kPitch] = {};
    double m_sums[kPitch] = {};
    double m_windows[kPitch] = {};
    std::array<Plain, 2> m_sources;
    texel::SsimPass m_pass;
    texel::LinearPlane m_map;
    int m_channels;
};

} // namespace

texel::ErrorSums gatherErrors(const Plain& values, const Plain& reference, const texel::ErrorPass& pass)
{
    const Int3 size = values.size;
    const int columns = kRunValues / values.format.channels;
    const size_t across = divideRoundingUp(size.x, columns);
    return totalOfShares<texel::ErrorSums>(checkedProduct(across, size.y, size.z), 1024, [&](size_t begin, size_t end) {
        const auto runs = std::make_unique<ErrorRuns>();
        for (size_t run = begin; run < end; ++run) {
            const int x = static_cast<int>(run % across) * columns;
            const auto row = static_cast<int>(run / across);
            runs->add(values, reference, pass, {x, row % size.y, row / size.y}, std::min(columns, size.x - x));
        }
        return runs->total(values.format.channels);
    });
}

texel::SsimSums gatherSsim(const Plain& first, const Plain& second, const texel::SsimPass& pass,
                           const texel::LinearPlane& map)
{
    constexpr int kStripRows = 256;
    const int columns = kRunValues / first.format.channels;
    const size_t across = divideRoundingUp(pass.width, columns);
    const size_t down = divideRoundingUp(pass.height, kStripRows);
    const size_t together = divideRoundingUp(kStripRows, pass.height + 2 * kSsimReach);
    return totalOfShares<texel::SsimSums>(across * down * first.size.z, together, [&](size_t begin, size_t end) {
        const auto strips = std::make_unique<SsimStrips>(first, second, pass, map);
        for (size_t strip = begin; strip < end; ++strip) {
            const Int3 corner{static_cast<int>(strip % across) * columns,
                              static_cast<int>(strip / across % down) * kStripRows,
                              static_cast<int>(strip / across / down)};
            strips->add(corner, std::min(columns, pass.width - corner.x), std::min(kStripRows, pass.height - corner.y));
        }
        return strips->total();
    });
}

} // namespace tb::cpu
