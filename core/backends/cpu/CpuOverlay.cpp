// Paints the layers that lie over others: labels, their outlines, and heat maps.

#include "base/Parallel.h"
#include "cpu/CpuDrawing.h"
#include "cpu/RowSampler.h"
#include "cpu/ToneTable.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

namespace tb::cpu {
namespace {

struct LabelRecipe {
    texel::Tone tone;
    float white;
    texel::Orientation flips;
    texel::YuvDisplay yuv;

    bool operator==(const LabelRecipe&) const = default;
};

/// Draws the rows of one panel.
class OverlayPanel {
public:
    OverlayPanel(const SceneSource& source, const Layer& layer, const texel::Overlay& overlay,
                 const texel::Panel& panel)
        : m_tone(layer.tone), m_overlay(overlay), m_panel(panel), m_source(sourceOfLevel(*source.image, panel.level)),
          m_yuv(layer.yuv)
    {
        const Format format = source.image->descriptor().format;
        if (format.isPlain() && m_tone.origin == 0 && overlay.flips == texel::Orientation{})
            m_sampler.emplace(panel, m_source.storage.planes[0], format);
        if (overlay.searches(panel))
            refreshKeys(*source.cache);
        if (overlay.outlineWidth > 0)
            findAllLabels();
    }
    OverlayPanel(const OverlayPanel&) = delete;
    OverlayPanel& operator=(const OverlayPanel&) = delete;

    void paintHeat(const ToneTable& tones, const PixelRun& run) const
    {
        const texel::Overlay overlay = m_overlay;
        Lanes values[kRun];
        texel::Pixel colors[kRun];
        for (int x = run.left; x < run.right; x += kRun) {
            const int count = std::min(kRun, run.right - x);
            sample(x, run.y, count, values);
            tones.shade(values, count, x, run.y, colors);
            for (int i = 0; i < count; ++i) {
                // Opposite infinities have no mean either.
                const bool isFinite = !isAnySet(~(magnitudes(values[i]) < INFINITY));
                if (isFinite || texel::Overlay::hasHeat(m_tone, texel::bitCast<texel::Float4>(values[i])))
                    run.row[x + i] = overlay.blend(colors[i], run.row[x + i]);
            }
        }
    }

    void paintLabels(const PixelRun& run) const
    {
        std::vector<std::uint32_t> labels(run.right - run.left);
        if (m_overlay.outlineWidth > 0)
            findOutlines(run, labels.data());
        else
            findLabels(run.y, run.left, run.right, labels.data());
        const texel::Overlay overlay = m_overlay;
        std::uint32_t known = 0;
        texel::Pixel color = 0;
        for (int x = run.left; x < run.right; ++x) {
            const std::uint32_t label = labels[x - run.left];
            if (label == 0)
                continue;
            if (label != known)
                color = overlay.colorOf(known = label);
            run.row[x] = overlay.blend(color, run.row[x]);
        }
    }

private:
    static constexpr int kRun = RowSampler::kLongestRun;
    static constexpr int kBorder = texel::Overlay::kWidestOutline;

    [[gnu::noinline]] texel::Float4 fetch(texel::Int3 place) const
    {
        const texel::Int3 at = m_overlay.flips.sourceOf(place, m_source.size);
        if (m_tone.origin == 0)
            return texel::fetchDecoded(m_source, m_yuv, at);
        return m_tone.fromIntegers(m_source.storage.load(0, at.x, at.y, at.z),
                                   texel::isSignedInteger(m_source.format.encoding));
    }

    void sample(int x, int y, int count, Lanes* values) const
    {
        if (m_sampler)
            return m_sampler->sample(x, y, count, values);
        for (int i = 0; i < count; ++i)
            values[i] = texel::bitCast<Lanes>(m_panel.valueAt([this](texel::Int3 at) { return fetch(at); }, x + i, y));
    }

    /// Most values are those of their neighbours.
    void labelEach(const Lanes* values, int count, std::uint32_t* labels) const
    {
        std::uint32_t label = 0;
        for (int i = 0; i < count; ++i) {
            if (i == 0 || isAnySet(values[i] != values[i - 1]))
                label = m_overlay.labelOf(m_tone, texel::bitCast<texel::Float4>(values[i]));
            labels[i] = label;
        }
    }

    KeyPlane::Peaks makeSegment(int column, int row, int count) const
    {
        Lanes values[KeyPlane::kSegment];
        if (m_sampler)
            m_sampler->readRow(column, row, count, values);
        for (int i = 0; i < count && !m_sampler; ++i)
            values[i] =
                texel::bitCast<Lanes>(fetch(alongAxes(m_panel.axes, texel::Int3{column + i, row, m_panel.image})));
        std::uint32_t labels[KeyPlane::kSegment];
        labelEach(values, count, labels);
        if (std::all_of(labels, labels + count, [](std::uint32_t label) { return label == 0; }))
            return {};
        std::transform(labels, labels + count, m_keys->keysOf<std::int32_t>(0, row) + column, keyOfRank);
        return {1};
    }

    void refreshKeys(ArrayCache& cache)
    {
        m_keys = cache.keysFor(m_panel, LabelRecipe{m_tone, m_overlay.white, m_overlay.flips, m_yuv});
        if (m_keys == nullptr)
            return;
        m_keys->isRearranged = m_overlay.flips != texel::Orientation{};
        m_keys->refresh<std::int32_t>(m_windows.emplace(m_panel, true), 0, [this](int column, int row, int count) {
            return makeSegment(column, row, count);
        });
    }

    /// What Overlay::labelAt() gives. `labels` start as zeros.
    void findLabels(int y, int left, int right, std::uint32_t* labels) const
    {
        if (m_keys != nullptr && m_windows) {
            std::ranges::transform(m_keys->largestUnder(*m_windows, y, left, right, 0, 0, keyOfRank(0)), labels,
                                   rankOfKey);
        } else if (m_overlay.searches(m_panel)) {
            for (int x = left; x < right; ++x)
                labels[x - left] =
                    m_overlay.labelAt(m_panel, m_tone, [this](texel::Int3 at) { return fetch(at); }, x, y);
        } else {
            Lanes values[kRun];
            for (int x = left; x < right; x += kRun) {
                const int count = std::min(kRun, right - x);
                sample(x, y, count, values);
                labelEach(values, count, labels + (x - left));
            }
        }
    }

    /// The index in m_labels of a row's first pixel. Rows beyond the panel are its outermost.
    size_t startOfRow(int y) const
    {
        const texel::PixelRect area = m_panel.area;
        return static_cast<size_t>(std::clamp(y, area.top, area.bottom - 1) - area.top) *
                   (area.right - area.left + 2 * kBorder) +
               kBorder;
    }

    void findAllLabels()
    {
        constexpr size_t kPixelsPerTask = size_t{1} << 15;
        const texel::PixelRect area = m_panel.area;
        const int width = area.right - area.left;
        m_labels.resize(startOfRow(area.bottom - 1) + width + kBorder);
        parallelFor(area.bottom - area.top, kPixelsPerTask / width + 1, [&](size_t begin, size_t end) {
            for (int y = area.top + static_cast<int>(begin); y < area.top + static_cast<int>(end); ++y) {
                std::uint32_t* row = &m_labels[startOfRow(y)];
                findLabels(y, area.left, area.right, row);
                std::fill_n(row - kBorder, kBorder, row[0]);
                std::fill_n(row + width, kBorder, row[width - 1]);
            }
        });
    }

    /// The labels of the pixels for which Overlay::isOnOutline() holds. `found` starts as zeros.
    void findOutlines(const PixelRun& run, std::uint32_t* __restrict found) const
    {
        const auto rowAt = [&](int y) { return &m_labels[startOfRow(y) + (run.left - m_panel.area.left)]; };
        const std::uint32_t* own = rowAt(run.y);
        const int count = run.right - run.left;
        for (int far = 1; far <= m_overlay.outlineWidth; ++far) {
            const std::uint32_t* above = rowAt(run.y - far);
            const std::uint32_t* below = rowAt(run.y + far);
            for (int i = 0; i < count; ++i)
                found[i] |=
                    (own[i - far] ^ own[i]) | (own[i + far] ^ own[i]) | (above[i] ^ own[i]) | (below[i] ^ own[i]);
        }
        for (int i = 0; i < count; ++i)
            found[i] = found[i] != 0 ? own[i] : 0;
    }

    const texel::Tone& m_tone;
    const texel::Overlay& m_overlay;
    const texel::Panel& m_panel;
    texel::Source<texel::LinearStorage> m_source;
    texel::YuvDisplay m_yuv;
    std::optional<RowSampler> m_sampler;
    std::shared_ptr<KeyPlane> m_keys;
    std::optional<PixelWindows> m_windows;
    std::vector<std::uint32_t> m_labels; ///< For outlines: of every pixel, with a border beside each row.
};

} // namespace

LayerPainter overlayPainter(const SceneSource& source, const Layer& layer, const texel::Overlay& overlay)
{
    const auto panels = std::make_shared<std::deque<OverlayPanel>>();
    for (const texel::Panel& panel : layer.panels)
        panels->emplace_back(source, layer, overlay, panel);
    if (layer.tone.mapping == texel::Mapping::Labels)
        return [panels](size_t panel, const PixelRun& run) { (*panels)[panel].paintLabels(run); };
    return [panels, tones = ToneTable(layer.tone)](size_t panel, const PixelRun& run) {
        (*panels)[panel].paintHeat(tones, run);
    };
}

} // namespace tb::cpu
