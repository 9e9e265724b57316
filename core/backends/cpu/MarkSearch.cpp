// A texel has two keys of 16 bits. The first is for its NaN, infinite or negative channel, or else for its largest
// color; the second is for its smallest color, negated. The key of a color keeps the first bits of its distance from a
// pivot, which is where clipping began when the keys were made. So they are exact for that tone. After a change of the
// exposure or the range, they still decide every texel but those very near the new limit, which are read again.

#include "cpu/MarkSearch.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>

namespace tb::cpu {
namespace {

using Key = std::int16_t;

// Above the key of any distance, in the order in which marks win.
constexpr Key kNegativeKey = INT16_MAX - 2;
constexpr Key kInfiniteKey = INT16_MAX - 1;
constexpr Key kNanKey = INT16_MAX;

/// A larger value never has a smaller key, and only those above the pivot have a positive one.
IntLanes keysOf(Lanes values, float pivot)
{
    const auto bits = texel::bitCast<IntLanes>(values - pivot);
    return ((bits ^ (bits >> 31 & INT32_MAX)) + 0xffff) >> 16;
}

int keyOf(float value, float pivot)
{
    return keysOf(Lanes{} + value, pivot)[0];
}

float largestOf(Lanes values)
{
    return std::max({values[0], values[1], values[2], values[3]});
}

struct MarkRecipe {
    unsigned colorChannels;
    int alphaChannel;
    unsigned marks;
    texel::YuvDisplay yuv;
    bool isDecoded;

    bool operator==(const MarkRecipe&) const = default;
};

} // namespace

std::optional<MarkSearch> MarkSearch::prepare(const texel::Panel& panel, const Layer& layer, bool isDecoded,
                                              ReadRow read, ArrayCache& cache)
{
    const texel::Tone& tone = layer.tone;
    std::shared_ptr<KeyPlane> keys =
        cache.keysFor(panel, MarkRecipe{tone.colorChannels, tone.alphaChannel, tone.marks, layer.yuv, isDecoded});
    if (keys == nullptr)
        return std::nullopt;
    return MarkSearch(panel, tone, std::move(read), std::move(keys));
}

MarkSearch::MarkSearch(const texel::Panel& panel, const texel::Tone& tone, ReadRow read, std::shared_ptr<KeyPlane> keys)
    : m_tone(tone), m_read(std::move(read)), m_keys(std::move(keys)), m_windows(panel, true),
      m_limits{tone.highestUnclipped, -tone.lowestUnclipped}
{
    if ((tone.marks & texel::mark::kClipped) == 0)
        m_limits = {INFINITY, INFINITY};
    // Where wide areas have a value near the limit, new keys cost less than reading those texels for frame after frame.
    const size_t pixels =
        static_cast<size_t>(panel.area.right - panel.area.left) * (panel.area.bottom - panel.area.top);
    if (m_keys->lookUps.exchange(0) > pixels / 4 || !m_keys->pivots) {
        m_keys->pivots = {std::clamp(m_limits[0], -FLT_MAX, FLT_MAX), std::clamp(m_limits[1], -FLT_MAX, FLT_MAX)};
        m_keys->invalidateAll();
    }
    m_keys->refresh<Key>(m_windows, (tone.marks & texel::mark::kClipped) != 0 ? -INFINITY : INFINITY,
                         [this](int column, int row, int count) { return makeSegment(column, row, count); });
}

KeyPlane::Peaks MarkSearch::makeSegment(int column, int row, int count) const
{
    Lanes values[KeyPlane::kSegment + 3];
    m_read(column, row, count, values);
    std::fill_n(values + count, 3, values[count - 1]);

    const auto wanted = [&](unsigned mark, Key key) { return IntLanes{} + ((m_tone.marks & mark) != 0 ? key : 0); };
    const IntLanes nanKey = wanted(texel::mark::kNan, kNanKey);
    const IntLanes infiniteKey = wanted(texel::mark::kInfinite, kInfiniteKey);
    const IntLanes negativeKey = wanted(texel::mark::kNegative, kNegativeKey);
    const unsigned colors = m_tone.colorChannels;
    const int alpha = m_tone.alphaChannel;
    const KeyPlane::Peaks pivots = *m_keys->pivots;
    const Lanes none = Lanes{} - INFINITY;
    std::array<Lanes, 2> peaks{none, none};
    IntLanes anyMark{};
    std::int32_t keys[2][KeyPlane::kSegment];
    for (int i = 0; i < count; i += 4) {
        const std::array<Lanes, 4> channels = transposed(values + i);
        std::array<Lanes, 2> extremes{none, none};
        IntLanes isNan{};
        IntLanes isInfinite{};
        IntLanes isNegative{};
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const Lanes value = channels[c];
            if ((colors >> c & 1U) != 0)
                extremes = {greaterOfEach(extremes[0], value), greaterOfEach(extremes[1], -value)};
            else if (c != alpha)
                continue;
            isNan |= areNan(value);
            isInfinite |= magnitudes(value) == INFINITY;
            isNegative |= (value < 0) & (value > none);
        }
        const IntLanes mark = (isNan & nanKey) | (isInfinite & infiniteKey);
        const IntLanes first = mark | ((mark == 0) & isNegative & negativeKey);
        anyMark |= first;
        peaks = {greaterOfEach(peaks[0], extremes[0]), greaterOfEach(peaks[1], extremes[1])};
        const std::array made{first == 0 ? keysOf(extremes[0], pivots[0]) : first, keysOf(extremes[1], pivots[1])};
        std::memcpy(&keys[0][i], &made[0], sizeof(IntLanes));
        std::memcpy(&keys[1][i], &made[1], sizeof(IntLanes));
    }

    const bool hasMark = isAnySet(anyMark != 0);
    const int parts = (m_tone.marks & texel::mark::kClipped) != 0 ? 2 : (hasMark ? 1 : 0);
    for (int part = 0; part < parts; ++part)
        std::transform(keys[part], keys[part] + count, m_keys->keysOf<Key>(part, row) + column,
                       [](std::int32_t key) { return static_cast<Key>(key); });
    return {hasMark ? NAN : largestOf(peaks[0]), largestOf(peaks[1])};
}

bool MarkSearch::findsClipped(int part, int leastKey, int x, int y, size_t& lookUps) const
{
    const TexelSpan columns = m_windows.columnsAt(x);
    const TexelSpan rows = m_windows.rowsAt(y);
    for (int row = rows.first; row <= rows.last; ++row) {
        const Key* keys = m_keys->keysOf<Key>(part, row);
        for (int column = columns.first; column <= columns.last; ++column) {
            if (keys[column] < leastKey)
                continue;
            Lanes value;
            m_read(column, row, 1, &value);
            ++lookUps;
            if (m_tone.marksOf(texel::bitCast<texel::Float4>(value)) != 0)
                return true;
        }
    }
    return false;
}

void MarkSearch::paintPart(int part, const PixelRun& run) const
{
    namespace mark = texel::mark;
    const float limit = m_limits[part];
    const std::vector<Key> keys =
        m_keys->largestUnder<Key>(m_windows, run.y, run.left, run.right, part, limit, INT16_MIN);
    const float pivot = (*m_keys->pivots)[part];
    const bool clips = limit < INFINITY;
    const int surelyMarked = clips ? keyOf(limit, pivot) + 1 : kNegativeKey;
    // The limit's own key, if clipped values have it too.
    const bool hasDoubt = clips && keyOf(std::nextafter(limit, INFINITY), pivot) < surelyMarked;
    const int inDoubt = hasDoubt ? surelyMarked - 1 : INT32_MAX;
    texel::Pixel* pixels = run.row + run.left;
    const auto count = static_cast<int>(keys.size());
    // Without a branch, which noise would make unforeseeable.
    int isAnyInDoubt = 0;
    for (int i = 0; i < count; ++i) {
        const int key = keys[i];
        texel::Pixel pixel = key >= surelyMarked ? mark::color(mark::kClipped) : pixels[i];
        pixel = key == kNegativeKey ? mark::color(mark::kNegative) : pixel;
        pixel = key == kInfiniteKey ? mark::color(mark::kInfinite) : pixel;
        pixels[i] = key == kNanKey ? mark::color(mark::kNan) : pixel;
        isAnyInDoubt |= key == inDoubt ? 1 : 0;
    }
    size_t lookUps = 0;
    for (int i = 0; isAnyInDoubt != 0 && i < count; ++i) {
        if (keys[i] == inDoubt && findsClipped(part, inDoubt, run.left + i, run.y, lookUps))
            pixels[i] = mark::color(mark::kClipped);
    }
    if (lookUps > 0)
        m_keys->lookUps += lookUps;
}

void MarkSearch::paint(const PixelRun& run) const
{
    // The first part comes last, because its other marks win over clipping.
    paintPart(1, run);
    paintPart(0, run);
}

} // namespace tb::cpu
