// Paints the layers that show the error of one array against another.

#include "cpu/ArrayCache.h"
#include "cpu/CpuDrawing.h"
#include "cpu/PlainReader.h"
#include "cpu/ToneTable.h"
#include "texel/view/Shade.h"
#include "texel/view/Volume.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace tb::cpu {
namespace {

/// texel::errorOf() in each lane, or NaN.
[[gnu::always_inline]] inline Lanes errorsOf(texel::ErrorMeasure measure, Lanes values, Lanes references)
{
    const Lanes apart = values - references;
    switch (measure) {
    case texel::ErrorMeasure::Signed: return apart;
    case texel::ErrorMeasure::Squared: return apart * apart;
    case texel::ErrorMeasure::Relative: return magnitudes(apart) / (magnitudes(references) + 0.01F);
    default: return magnitudes(apart);
    }
}

/// The errors within one level.
class LevelErrors {
public:
    LevelErrors(const HostImage& first, const HostImage& second, size_t level, const texel::Subtraction& subtraction)
        : m_sources{sourceOfLevel(first, level), sourceOfLevel(second, level)},
          m_formats{first.descriptor().format, second.descriptor().format}, m_subtraction(subtraction),
          m_isDirect(subtraction.isDirect())
    {
    }

    [[gnu::noinline]] texel::Float4 operator()(texel::Int3 at) const
    {
        return {{m_isDirect ? m_subtraction.errorBetween(storedValues(0, at), storedValues(1, at)) : converted(at)}};
    }

    /// Of up to a segment of texels along a flat panel's row, from `start` on, which is (across, down, through). It may
    /// fill `errors` up to a multiple of 4.
    void measure(texel::PlaneAxes axes, texel::Int3 start, int count, float* errors) const
    {
        if (!m_isDirect || !m_formats[0].isPlain() || !m_formats[1].isPlain()) {
            for (int i = 0; i < count; ++i)
                errors[i] = (*this)(alongAxes(axes, texel::Int3{start.x + i, start.y, start.z}))[0];
            return;
        }
        Lanes values[2][KeyPlane::kSegment + 3];
        for (int side = 0; side < 2; ++side)
            readStored(side, axes, start, count, values[side]);
        const IntLanes isCounted = (IntLanes{1, 2, 4, 8} & static_cast<int>(m_subtraction.channels)) != 0;
        const texel::ErrorMeasure measure = m_subtraction.measure;
        for (int i = 0; i < count; i += 4) {
            std::array<Lanes, 4> each{};
            IntLanes isNan{};
            TB_UNROLL
            for (int k = 0; k < 4; ++k) {
                each[k] = isCounted ? errorsOf(measure, values[0][i + k], values[1][i + k]) : Lanes{};
                isNan |= areNan(each[k]);
            }
            each = transposed(each.data());
            Lanes worst = greaterOfEach(greaterOfEach(each[0], each[1]), greaterOfEach(each[2], each[3]));
            if (measure == texel::ErrorMeasure::Signed) {
                const Lanes least = texel::lesser(texel::lesser(each[0], each[1]), texel::lesser(each[2], each[3]));
                worst = -least > worst ? least : magnitudes(worst);
            }
            std::memcpy(errors + i, &worst, sizeof worst);
            for (int k = i; isAnySet(isNan) && k < i + 4; ++k)
                errors[k] = m_subtraction.errorBetween(texel::bitCast<texel::Float4>(values[0][k]),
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
        return m_subtraction.errorAt(at, m_sources[0].size,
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
    bool m_isDirect;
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

struct ErrorRecipe {
    texel::Subtraction subtraction;

    bool operator==(const ErrorRecipe& other) const
    {
        return subtraction.byCodes == other.subtraction.byCodes && subtraction.measure == other.subtraction.measure &&
               subtraction.channels == other.subtraction.channels &&
               std::ranges::equal(subtraction.operands, other.subtraction.operands, {}, membersOf, membersOf);
    }
};

/// True where the worst error under a pixel has the first of all the marks under it.
bool worstHasTheMarks(const texel::Tone& tone, bool isSigned)
{
    const bool marksClipped = (tone.marks & texel::mark::kClipped) != 0;
    if (!isSigned)
        return !marksClipped || tone.lowestUnclipped <= 0;
    return (tone.marks & texel::mark::kNegative) == 0 &&
           (!marksClipped || tone.lowestUnclipped == -tone.highestUnclipped);
}

/// Draws the rows of one panel.
class DifferencePanel {
public:
    DifferencePanel(const SceneSource& first, const SceneSource& second, const Layer& layer, const texel::Panel& panel)
        : m_tone(layer.tone), m_panel(panel),
          m_errors(*first.image, *second.image, panel.level, layer.difference->subtraction)
    {
        const texel::Subtraction& subtraction = layer.difference->subtraction;
        const bool searches = texel::searchesTexels(panel, m_tone);
        if (!texel::showsWorstError(panel, m_tone, subtraction.measure))
            return;
        m_searchesMarks = searches && !worstHasTheMarks(m_tone, panel.byMagnitude);
        m_keys = m_searchesMarks ? nullptr : first.cache->keysFor(panel, ErrorRecipe{subtraction}, second.cache);
        if (m_keys == nullptr)
            return;
        m_keys->isRearranged =
            std::ranges::any_of(subtraction.operands, [](const texel::Subtraction::Operand& operand) {
                return operand.remap.orientation != texel::Orientation{};
            });
        m_keys->refresh<std::int32_t>(m_windows.emplace(panel, searches), 0, [this](int column, int row, int count) {
            return makeSegment(column, row, count);
        });
    }

    void paint(const ToneTable& tones, const PixelRun& run) const
    {
        if (m_keys != nullptr)
            return paintFromKeys(tones, run);
        if (m_searchesMarks)
            return paintFromRows(tones, run);
        for (int x = run.left; x < run.right; ++x)
            run.row[x] = isThroughVolume(m_panel.projection)
                             ? texel::traceVolume(m_panel, m_tone, m_errors, tones, x, run.y, run.row[x])
                             : texel::shadePixel(m_panel, m_tone, m_errors, tones, x, run.y);
    }

private:
    KeyPlane::Peaks makeSegment(int column, int row, int count) const
    {
        float errors[KeyPlane::kSegment];
        m_errors.measure(m_panel.axes, {column, row, m_panel.image}, count, errors);
        std::uint32_t magnitudeBits = 0;
        for (int i = 0; i < count; ++i)
            magnitudeBits |= texel::bitCast<std::uint32_t>(errors[i]) << 1;
        if (magnitudeBits == 0)
            return {};
        std::transform(errors, errors + count, m_keys->keysOf<std::int32_t>(0, row) + column,
                       [](float error) { return keyOfRank(texel::rankOfError(error)); });
        return {1};
    }

    void paintFromKeys(const ToneTable& tones, const PixelRun& run) const
    {
        const std::vector<std::int32_t> keys =
            m_keys->largestUnder(*m_windows, run.y, run.left, run.right, 0, 0, keyOfRank(texel::rankOfError(0)));
        std::vector<float> worst(run.right - run.left + 3);
        std::ranges::transform(keys, worst.begin(),
                               [](std::int32_t key) { return texel::errorOfRank(rankOfKey(key)); });
        for (int x = run.left; x < run.right && m_panel.range.scale != 0; ++x)
            run.row[x] = m_tone({{worst[x - run.left]}}, x, run.y, tones, m_panel.range);
        if (m_panel.range.scale == 0)
            tones.shadeSingles(worst.data(), run.right - run.left, run.left, run.y, run.row + run.left);
    }

    /// Measures every texel under the run anew.
    void paintFromRows(const ToneTable& tones, const PixelRun& run) const
    {
        const texel::PixelRect first = texel::texelsUnder(m_panel, run.left, run.y);
        const int width = texel::texelsUnder(m_panel, run.right - 1, run.y).right - first.left;
        const texel::Tone tone = m_tone;
        std::vector<texel::SearchResult> ofColumns(width, texel::SearchResult::nothingIn(m_panel));
        float errors[KeyPlane::kSegment];
        for (int row = first.top; row < first.bottom; ++row) {
            for (int start = 0; start < width; start += KeyPlane::kSegment) {
                const int count = std::min(KeyPlane::kSegment, width - start);
                m_errors.measure(m_panel.axes, {first.left + start, row, m_panel.image}, count, errors);
                for (int i = 0; i < count; ++i)
                    ofColumns[start + i].add(m_panel, tone.marksOf({{errors[i]}}), errors[i]);
            }
        }
        for (int x = run.left; x < run.right; ++x) {
            const texel::PixelRect texels = texel::texelsUnder(m_panel, x, run.y);
            texel::SearchResult found = texel::SearchResult::nothingIn(m_panel);
            for (int column = texels.left - first.left; column < texels.right - first.left; ++column)
                found.add(m_panel, ofColumns[column].marks, ofColumns[column].largest);
            run.row[x] = found.marks != 0 ? texel::mark::color(found.marks)
                                          : tone({{found.largest}}, x, run.y, tones, m_panel.range);
        }
    }

    const texel::Tone& m_tone;
    const texel::Panel& m_panel;
    LevelErrors m_errors;
    bool m_searchesMarks = false;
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
    return [panels = std::move(panels), tones = ToneTable(layer.tone)](size_t panel, const PixelRun& run) {
        panels[panel].paint(tones, run);
    };
}

} // namespace tb::cpu
