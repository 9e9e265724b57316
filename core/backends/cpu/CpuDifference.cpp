// Paints the layers that show the distance between two arrays.

#include "cpu/ArrayCache.h"
#include "cpu/CpuDrawing.h"
#include "cpu/PlainReader.h"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <tuple>

namespace tb::cpu {
namespace {

/// The distances within one level.
class LevelDistances {
public:
    LevelDistances(const HostImage& first, const HostImage& second, size_t level, const texel::Subtraction& subtraction)
        : m_sources{sourceOfLevel(first, level), sourceOfLevel(second, level)},
          m_formats{first.descriptor().format, second.descriptor().format}, m_subtraction(subtraction)
    {
        for (const texel::Subtraction::Operand& operand : subtraction.operands) {
            m_isDirect = m_isDirect && operand.remap.conversion.keepsBits && !operand.yuvAsFloats &&
                         operand.remap.orientation == texel::Orientation{} && operand.decoded != Encoding::U32 &&
                         operand.decoded != Encoding::I32;
        }
    }

    [[gnu::noinline]] texel::Float4 operator()(texel::Int3 at) const
    {
        return {{m_isDirect ? largestDistance(storedValues(0, at), storedValues(1, at)) : converted(at)}};
    }

    /// Of up to a segment of texels along a flat panel's row, from `start` on, which is (across, down, through). It may
    /// fill `distances` up to a multiple of 4.
    void measure(texel::PlaneAxes axes, texel::Int3 start, int count, float* distances) const
    {
        if (!m_isDirect || !m_formats[0].isPlain() || !m_formats[1].isPlain()) {
            for (int i = 0; i < count; ++i)
                distances[i] = (*this)(alongAxes(axes, texel::Int3{start.x + i, start.y, start.z}))[0];
            return;
        }
        Lanes values[2][KeyPlane::kSegment + 3];
        for (int side = 0; side < 2; ++side)
            readStored(side, axes, start, count, values[side]);
        for (int i = 0; i < count; i += 4) {
            std::array<Lanes, 4> apart{};
            IntLanes isNan{};
            TB_UNROLL
            for (int k = 0; k < 4; ++k) {
                apart[k] = magnitudes(values[0][i + k] - values[1][i + k]);
                isNan |= areNan(apart[k]);
            }
            apart = transposed(apart.data());
            const Lanes largest = greaterOfEach(greaterOfEach(apart[0], apart[1]), greaterOfEach(apart[2], apart[3]));
            std::memcpy(distances + i, &largest, sizeof largest);
            for (int k = i; isAnySet(isNan) && k < i + 4; ++k)
                distances[k] = largestDistance(texel::bitCast<texel::Float4>(values[0][k]),
                                               texel::bitCast<texel::Float4>(values[1][k]));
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

    /// storedValues() for a row of a plain format, and three zeros after them.
    void readStored(int side, texel::PlaneAxes axes, texel::Int3 start, int count, Lanes* values) const
    {
        const texel::LinearPlane& plane = m_sources[side].storage.planes[0];
        const texel::Int3 first = alongAxes(axes, start);
        const size_t stride = axes == texel::PlaneAxes::ZY ? plane.imagePitch : plane.elementBytes;
        plainReaderFor(m_formats[side]).row(plane.at(first.x, first.y, first.z), stride, Lanes{} + 1, count, values);
        std::fill_n(values + count, 3, Lanes{});
        const Encoding encoding = m_formats[side].encoding();
        if (m_subtraction.byCodes || !texel::isNormalized(encoding))
            return;
        Lanes fullScale{};
        for (int c = 0; c < 4; ++c)
            fullScale[c] = static_cast<float>(texel::fullScaleCode(encoding, c));
        for (int i = 0; i < count; ++i)
            values[i] = greaterOfEach(values[i] / fullScale, Lanes{} - 1);
    }

    texel::Source<texel::LinearStorage> m_sources[2];
    Format m_formats[2];
    const texel::Subtraction& m_subtraction;
    /// Nothing is converted or flipped, and floats hold every value, so they give the distance that doubles give.
    bool m_isDirect = true;
};

/// The members of an operand, for comparing. The bindings stop compiling when one is added.
auto membersOf(const texel::Subtraction::Operand& operand)
{
    const auto& [yuv, yuvAsFloats, decoded, remap] = operand;
    const auto& [conversion, orientation] = remap;
    const auto& [target, keepsBits, channels, lowestCode, toUnit, unitBias, fromUnit, codeBias, recolor, alphaChannel,
                 alphaToUnit, grayChannels, rebuildsZ, lowest, highest, inFloats, divisor, reciprocal, lowestSource,
                 lowestFloat, highestFloat] = conversion;
    const auto& [colorChannels, from, to, fromAlpha, toAlpha, changesPrimaries, matrix] = recolor;
    return std::tuple(std::tie(yuv, yuvAsFloats, decoded, orientation),
                      std::tie(target, keepsBits, channels, lowestCode, toUnit, unitBias, fromUnit, codeBias,
                               alphaChannel, alphaToUnit, grayChannels, rebuildsZ, lowest, highest, inFloats, divisor,
                               reciprocal, lowestSource, lowestFloat, highestFloat),
                      std::tie(colorChannels, from, to, fromAlpha, toAlpha, changesPrimaries),
                      std::array{std::to_array(matrix[0]), std::to_array(matrix[1]), std::to_array(matrix[2])});
}

struct DistanceRecipe {
    texel::Subtraction subtraction;

    bool operator==(const DistanceRecipe& other) const
    {
        return subtraction.byCodes == other.subtraction.byCodes &&
               std::ranges::equal(subtraction.operands, other.subtraction.operands, {}, membersOf, membersOf);
    }
};

[[gnu::noinline]] float levelOnCurve(const texel::Tone& tone, float position)
{
    return tone.curve(position);
}

/// The float below a distance, which leaves infinity to stand for NaN, so that keys are compared as plain floats.
float keyOfDistance(float distance)
{
    const auto bits = texel::bitCast<std::int32_t>(distance);
    return texel::bitCast<float>(bits > 0 ? std::min(bits - 1, 0x7f800000) : texel::bitCast<std::int32_t>(-1.F));
}

Lanes distancesOf(Lanes keys)
{
    return texel::bitCast<Lanes>(greaterOfEach(texel::bitCast<IntLanes>(keys) + 1, IntLanes{}));
}

/// Draws the rows of one panel.
class DifferencePanel {
public:
    DifferencePanel(const SceneSource& first, const SceneSource& second, const Layer& layer, const texel::Panel& panel)
        : m_tone(layer.tone), m_panel(panel),
          m_distances(*first.image, *second.image, panel.level, layer.difference->subtraction)
    {
        const bool searches = texel::searchesTexels(panel, m_tone);
        const bool marksSmall = (m_tone.marks & texel::mark::kClipped) != 0 && m_tone.lowestUnclipped > 0;
        if (panel.projection != texel::Projection::Flat ||
            (searches ? !panel.showsLargest || marksSmall : panel.smooth))
            return;
        const texel::Subtraction& subtraction = layer.difference->subtraction;
        m_keys = first.cache->keysFor(panel, DistanceRecipe{subtraction}, second.cache);
        if (m_keys == nullptr)
            return;
        m_keys->isRearranged =
            std::ranges::any_of(subtraction.operands, [](const texel::Subtraction::Operand& operand) {
                return operand.remap.orientation != texel::Orientation{};
            });
        m_keys->refresh<float>(m_windows.emplace(panel, searches), 0,
                               [this](int column, int row, int count) { return makeSegment(column, row, count); });
    }

    void paint(const PixelRun& run) const
    {
        if (m_keys != nullptr)
            return paintFromKeys(run);
        for (int x = run.left; x < run.right; ++x)
            run.row[x] = isThroughVolume(m_panel.projection)
                             ? texel::traceVolume(m_panel, m_tone, m_distances, curve(), x, run.y, run.row[x])
                             : shade(x, run.y);
    }

private:
    struct Curve {
        const texel::Tone& tone;
        float operator()(float position) const { return levelOnCurve(tone, position); }
    };

    Curve curve() const { return {m_tone}; }

    [[gnu::noinline]] texel::Pixel shade(int x, int y) const
    {
        return texel::shadePixel(m_panel, m_tone, m_distances, curve(), x, y);
    }

    KeyPlane::Peaks makeSegment(int column, int row, int count) const
    {
        float distances[KeyPlane::kSegment];
        m_distances.measure(m_panel.axes, {column, row, m_panel.image}, count, distances);
        // The bits of distances are in their order, with NaN last.
        std::int32_t peak = 0;
        for (int i = 0; i < count; ++i)
            peak = texel::greater(peak, texel::bitCast<std::int32_t>(distances[i]));
        if (peak > 0)
            std::transform(distances, distances + count, m_keys->keysOf<float>(0, row) + column, keyOfDistance);
        return {texel::bitCast<float>(peak)};
    }

    [[gnu::noinline]] texel::Pixel colorOf(float largest, int x, int y) const
    {
        // An unmarked NaN hides the largest of the other distances.
        const bool isHidden = std::isnan(largest) && (m_tone.marks & texel::mark::kNan) == 0;
        return isHidden ? shade(x, y) : m_tone({{largest}}, x, y, curve());
    }

    void paintFromKeys(const PixelRun& run) const
    {
        std::vector<float> keys = m_keys->largestUnder(*m_windows, run.y, run.left, run.right, 0, 0, keyOfDistance(0));
        keys.resize(run.right - run.left + 3, keyOfDistance(0));
        const texel::Tone tone = m_tone;
        const bool isHeatMap = tone.hasRamp && tone.mapping == texel::Mapping::Linear && tone.colorChannels == 1 &&
                               tone.alphaChannel < 0 && !tone.encodeSrgb &&
                               tone.stored.space == texel::ColorSpace::Linear &&
                               (tone.marks & texel::mark::kClipped) == 0;
        std::array<Lanes, texel::kRampStops> stops{};
        for (size_t stop = 0; stop < stops.size(); ++stop) {
            const texel::Float3 color = texel::fromPixel(tone.ramp[stop]);
            stops[stop] = Lanes{color.x, color.y, color.z, 0};
        }
        // Tone::position(), rampAt() and toPixel(), for four pixels at once.
        for (int x = run.left; x < run.right; x += 4) {
            Lanes largest;
            std::memcpy(&largest, &keys[x - run.left], sizeof largest);
            largest = distancesOf(largest);
            Lanes along = greaterOfEach(Lanes{}, (largest - tone.black) * tone.scale);
            along = (along < 1 ? along : Lanes{} + 1) * (texel::kRampStops - 1);
            IntLanes stop = __builtin_convertvector(along, IntLanes);
            stop += stop > texel::kRampStops - 2;
            const Lanes share = along - __builtin_convertvector(stop, Lanes);
            std::array<Lanes, 4> colors{};
            TB_UNROLL
            for (int i = 0; i < 4; ++i)
                colors[i] = stops[stop[i]] * (1 - share[i]) + stops[stop[i] + 1] * share[i];
            colors = transposed(colors.data());
            const auto bytes = [&](int c) { return (__builtin_convertvector(colors[c] * 510, IntLanes) + 1) >> 1; };
            const IntLanes pixels = ~0xffffff | bytes(0) << 16 | bytes(1) << 8 | bytes(2);
            if (isHeatMap && x + 4 <= run.right && !isAnySet(~(largest < INFINITY))) {
                std::memcpy(run.row + x, &pixels, sizeof pixels);
                continue;
            }
            for (int i = 0; i < std::min(4, run.right - x); ++i)
                run.row[x + i] = colorOf(largest[i], x + i, run.y);
        }
    }

    const texel::Tone& m_tone;
    const texel::Panel& m_panel;
    LevelDistances m_distances;
    std::shared_ptr<KeyPlane> m_keys;
    std::optional<PixelWindows> m_windows;
};

} // namespace

LayerPainter differencePainter(const SceneSource& first, const SceneSource& second, const Layer& layer)
{
    std::vector<DifferencePanel> panels;
    panels.reserve(layer.panels.size());
    for (const texel::Panel& panel : layer.panels)
        panels.emplace_back(first, second, layer, panel);
    return [panels = std::move(panels)](size_t panel, const PixelRun& run) { panels[panel].paint(run); };
}

} // namespace tb::cpu
