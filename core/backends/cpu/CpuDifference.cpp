// Paints the layers that show the distance between two arrays.

#include "cpu/CpuDrawing.h"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

namespace tb::cpu {
namespace {

/// The distances within one level.
class LevelDistances {
public:
    LevelDistances(const HostImage& first, const HostImage& second, size_t level, const texel::Subtraction& subtraction)
        : m_sources{sourceOfLevel(first, level), sourceOfLevel(second, level)}, m_subtraction(subtraction)
    {
        for (const texel::Subtraction::Operand& operand : subtraction.operands) {
            m_isDirect = m_isDirect && operand.remap.conversion.keepsBits && !operand.yuvAsFloats &&
                         operand.remap.orientation == texel::Orientation{} && operand.decoded != Encoding::U32 &&
                         operand.decoded != Encoding::I32;
        }
    }

    /// Of `count` texels along a flat panel's row, from `start` on, which is (across, down, through).
    [[gnu::noinline]] void measure(texel::PlaneAxes axes, texel::Int3 start, int count, float* distances) const
    {
        for (int i = 0; i < count; ++i) {
            const texel::Int3 at = alongAxes(axes, texel::Int3{start.x + i, start.y, start.z});
            distances[i] = m_isDirect ? largestDistance(storedValues(0, at), storedValues(1, at)) : converted(at);
        }
    }

private:
    [[gnu::noinline]] texel::Bits load(int side, texel::Int3 at) const
    {
        return m_subtraction.operands[side].load(m_sources[side], at);
    }

    [[gnu::noinline]] float converted(texel::Int3 at) const
    {
        return m_subtraction.distanceAt(at, m_sources[0].size,
                                        [this](int side, texel::Int3 place) { return load(side, place); });
    }

    [[gnu::always_inline]] texel::Float4 storedValues(int side, texel::Int3 at) const
    {
        const texel::Source<texel::LinearStorage>& source = m_sources[side];
        const texel::Float4 codes = texel::unpack<float>(
            source.format.decoded,
            texel::isPlain(source.format.encoding) ? source.storage.load(0, at.x, at.y, at.z) : load(side, at));
        return m_subtraction.byCodes ? codes : texel::codesToValues(source.format.decoded, codes);
    }

    texel::Source<texel::LinearStorage> m_sources[2];
    const texel::Subtraction& m_subtraction;
    /// Nothing is converted or flipped, and floats hold every value, so they give the distance that doubles give.
    bool m_isDirect = true;
};

/// A fetcher for one run of pixels. Neighbours in a flat panel look at the same texels several times, so it measures
/// all that lie under the run beforehand.
class DistancesUnderRun {
public:
    DistancesUnderRun(const LevelDistances& level, const texel::Panel& panel, const texel::Tone& tone,
                      const PixelRun& run)
        : m_level(level), m_axes(panel.axes)
    {
        constexpr size_t kMostKept = size_t{1} << 20;
        const bool searches = texel::searchesTexels(panel, tone);
        if (panel.projection != texel::Projection::Flat || (panel.smooth && !searches))
            return;
        const auto y = static_cast<float>(run.y);
        m_corner = {panel.columnAt(static_cast<float>(run.left)), panel.rowAt(searches ? y : y + 0.5F), panel.image};
        const int columns = panel.columnAt(static_cast<float>(run.right)) - m_corner.x + 1;
        const int rows = panel.rowAt(searches ? y + 1 : y + 0.5F) - m_corner.y + 1;
        if (static_cast<size_t>(columns) * rows > kMostKept)
            return;
        m_columns = columns;
        m_rows = rows;
        m_kept.resize(static_cast<size_t>(columns) * rows);
        for (int row = 0; row < rows; ++row)
            level.measure(m_axes, {m_corner.x, m_corner.y + row, m_corner.z}, columns, &m_kept[row * m_columns]);
    }

    texel::Float4 operator()(texel::Int3 at) const
    {
        const texel::Int3 flat = alongAxes(m_axes, at);
        const auto column = static_cast<size_t>(flat.x - m_corner.x);
        const auto row = static_cast<size_t>(flat.y - m_corner.y);
        if (column < m_columns && row < m_rows)
            return {{m_kept[row * m_columns + column]}};
        float distance = 0;
        m_level.measure(m_axes, flat, 1, &distance);
        return {{distance}};
    }

private:
    const LevelDistances& m_level;
    texel::PlaneAxes m_axes;
    texel::Int3 m_corner{};
    size_t m_columns = 0;
    size_t m_rows = 0;
    std::vector<float> m_kept;
};

[[gnu::noinline]] float levelOnCurve(const texel::Tone& tone, float position)
{
    return tone.curve(position);
}

} // namespace

LayerPainter differencePainter(const HostImage& first, const HostImage& second, const Layer& layer)
{
    return [&first, &second, &layer](size_t index, const PixelRun& run) {
        const texel::Panel& panel = layer.panels[index];
        const LevelDistances level(first, second, panel.level, layer.difference->subtraction);
        const DistancesUnderRun fetch(level, panel, layer.tone, run);
        const auto levelAt = [&](float position) { return levelOnCurve(layer.tone, position); };
        for (int x = run.left; x < run.right; ++x)
            run.row[x] = isThroughVolume(panel.projection)
                             ? texel::traceVolume(panel, layer.tone, fetch, levelAt, x, run.y, run.row[x])
                             : texel::shadePixel(panel, layer.tone, fetch, levelAt, x, run.y);
    };
}

} // namespace tb::cpu
