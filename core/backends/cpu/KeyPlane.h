#pragma once

// A shrunken picture that must not lose a lone mark or difference looks at every texel under each pixel. Reading them
// all for every frame is too slow, so each texel is reduced once to a small number, its "key", such that the largest
// key under a pixel decides the pixel. Keys depend on neither the zoom nor the position.

#include "base/HostBuffer.h"
#include "model/Layout.h"
#include "texel/view/Panel.h"

#include <array>
#include <atomic>
#include <climits>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace tb::cpu {

/// Columns or rows of texels, with the last.
struct TexelSpan {
    int first, last;
};

/// The texels that each pixel of a flat panel looks at.
class PixelWindows {
public:
    /// With `searches`, those that shadePixel() searches; else the one under the pixel's middle.
    PixelWindows(const texel::Panel& panel, bool searches);

    TexelSpan columnsAt(int x) const { return m_columns[x - m_area.left]; }
    TexelSpan rowsAt(int y) const { return m_rows[y - m_area.top]; }
    TexelSpan allColumns() const { return {m_columns.front().first, m_columns.back().last}; }
    TexelSpan allRows() const { return {m_rows.front().first, m_rows.back().last}; }
    /// The fewest columns that a pixel has.
    int leastWidth() const { return m_leastWidth; }

private:
    texel::PixelRect m_area;
    std::vector<TexelSpan> m_columns;
    std::vector<TexelSpan> m_rows;
    int m_leastWidth = INT_MAX;
};

/// Keys in the order of unsigned numbers, which processors compare more slowly.
inline std::int32_t keyOfRank(std::uint32_t rank)
{
    return static_cast<std::int32_t>(rank ^ 1U << 31);
}

inline std::uint32_t rankOfKey(std::int32_t key)
{
    return static_cast<std::uint32_t>(key) ^ 1U << 31;
}

/// The keys of the plane that a flat panel shows, as one part of std::int32_t or as two parts of std::int16_t. They are
/// made as they come into sight, in segments of rows. The larger keys of each pair of rows are kept too, which nearly
/// halves the memory that a frame reads.
class KeyPlane {
public:
    static constexpr int kSegment = 512;

    /// For each part, the largest value behind a segment's keys, or NaN. A search passes over the segments whose peak
    /// is at or below its limit, and keys that every search would pass over need not be written.
    using Peaks = std::array<float, 2>;
    /// Writes the keys of `count` texels, from a column and row on. It is called on several threads.
    using MakeSegment = std::function<Peaks(int column, int row, int count)>;

    static size_t bytesFor(const texel::Panel& panel);
    /// Null if it would take much of the free memory.
    static std::shared_ptr<KeyPlane> allocate(const texel::Panel& panel);
    KeyPlane(const texel::Panel& panel, HostBuffer memory);

    size_t bytes() const { return m_memory.size(); }
    void invalidate(const Region& written);
    void invalidateAll();
    /// Makes the keys that the pixels look at, as far as they are stale. No search has a limit below `leastLimit`.
    template <class Key>
    void refresh(const PixelWindows& windows, float leastLimit, const MakeSegment& make);

    template <class Key>
    Key* keysOf(int part, int row) const
    {
        return reinterpret_cast<Key*>(m_memory.data()) + (part * rowsWithPairs(m_size.y) + row) * m_size.x;
    }

    /// The largest key under each pixel of row `y` from `left` up to, but without, `right`; `least` where there is no
    /// larger. Empty if every segment was passed over. Any thread may call it.
    template <class Key>
    std::vector<Key> largestUnder(const PixelWindows& windows, int y, int left, int right, int part, float limit,
                                  Key least) const;

    // For whoever makes the keys.

    /// The keys lie elsewhere than a source's texels, so any write to the level outdates them all.
    bool isRearranged = false;
    /// The values that the keys of each part count from.
    std::optional<Peaks> pivots;
    /// How many texels the last frame read because their keys were too coarse.
    std::atomic<size_t> lookUps = 0;

private:
    struct Segment {
        Peaks peaks{};
        bool isStale = true;
    };

    /// The pairs follow the single rows.
    static size_t rowsWithPairs(size_t rows) { return rows + rows / 2; }
    int pairOf(int row) const { return m_size.y + row / 2; }
    bool isSearched(int part, int column, int row, float limit) const
    {
        return !(m_segments[indexOf(column, row)].peaks[part] <= limit);
    }
    size_t indexOf(int column, int row) const { return row * m_segmentsPerRow + column / kSegment; }

    int m_level;
    texel::PlaneAxes m_axes;
    int m_image;
    texel::Int3 m_size; ///< Across, down and through.
    size_t m_segmentsPerRow;
    std::vector<Segment> m_segments;
    HostBuffer m_memory;
};

} // namespace tb::cpu
