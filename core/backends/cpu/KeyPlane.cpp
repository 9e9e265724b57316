#include "cpu/KeyPlane.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/SystemMemory.h"

#include <algorithm>
#include <cstdint>

namespace tb::cpu {
namespace {

/// Rows that are read side by side, which keeps more of the memory's bandwidth in use than one does.
constexpr int kRowsAtOnce = 3;

template <class Key>
void raiseTo(Key* __restrict largest, std::array<const Key*, kRowsAtOnce> rows, int count)
{
    for (int i = 0; i < count; ++i)
        largest[i] = texel::greater(texel::greater(largest[i], rows[0][i]), texel::greater(rows[1][i], rows[2][i]));
}

template <class Key>
void largerOfEach(Key* __restrict larger, const Key* first, const Key* second, int count)
{
    for (int i = 0; i < count; ++i)
        larger[i] = texel::greater(first[i], second[i]);
}

} // namespace

PixelWindows::PixelWindows(const texel::Panel& panel, bool searches) : m_area(panel.area)
{
    const auto spansOf = [searches](int begin, int end, const auto& texelAt) {
        std::vector<TexelSpan> spans;
        spans.reserve(end - begin);
        for (int pixel = begin; pixel < end; ++pixel) {
            const auto from = static_cast<float>(pixel == begin ? pixel - 1 : pixel);
            const auto to = static_cast<float>(pixel + (pixel + 1 == end ? 2 : 1));
            const float middle = static_cast<float>(pixel) + 0.5F;
            spans.push_back({texelAt(searches ? from : middle), texelAt(searches ? to : middle)});
        }
        return spans;
    };
    m_columns = spansOf(m_area.left, m_area.right, [&](float x) { return panel.columnAt(x); });
    m_rows = spansOf(m_area.top, m_area.bottom, [&](float y) { return panel.rowAt(y); });
    for (const TexelSpan& columns : m_columns)
        m_leastWidth = std::min(m_leastWidth, columns.last - columns.first + 1);
}

size_t KeyPlane::bytesFor(const texel::Panel& panel)
{
    const texel::Int3 size = alongAxes(panel.axes, panel.size);
    return checkedProduct(size.x, rowsWithPairs(size.y), sizeof(float));
}

std::shared_ptr<KeyPlane> KeyPlane::allocate(const texel::Panel& panel)
{
    const size_t bytes = bytesFor(panel);
    if (bytes > 16 * kMiB && bytes > availableHostMemory() / 4)
        return nullptr;
    Result<HostBuffer> memory = HostBuffer::allocate(bytes);
    return memory ? std::make_shared<KeyPlane>(panel, std::move(*memory)) : nullptr;
}

KeyPlane::KeyPlane(const texel::Panel& panel, HostBuffer memory)
    : m_level(panel.level), m_axes(panel.axes), m_image(panel.image), m_size(alongAxes(panel.axes, panel.size)),
      m_segmentsPerRow(divideRoundingUp(m_size.x, kSegment)), m_segments(m_segmentsPerRow * m_size.y),
      m_memory(std::move(memory))
{
}

void KeyPlane::invalidateAll()
{
    std::ranges::fill(m_segments, Segment());
}

void KeyPlane::invalidate(const Region& written)
{
    if (written.level != static_cast<size_t>(m_level))
        return;
    if (isRearranged)
        return invalidateAll();
    const texel::Int3 corner = alongAxes(m_axes, forKernels({written.x, written.y, written.z}));
    const texel::Int3 size = alongAxes(m_axes, forKernels(written.size));
    if (m_image < corner.z || m_image >= corner.z + size.z)
        return;
    for (int row = corner.y; row < corner.y + size.y; ++row) {
        for (size_t index = indexOf(corner.x, row); index <= indexOf(corner.x + size.x - 1, row); ++index)
            m_segments[index].isStale = true;
    }
}

template <class Key>
void KeyPlane::refresh(const PixelWindows& windows, float leastLimit, const MakeSegment& make)
{
    constexpr int kParts = 4 / sizeof(Key);
    const auto refreshPair = [&](int column, int top) {
        const int count = std::min(kSegment, m_size.x - column);
        bool hasChanged = false;
        for (int row = top; row < std::min(top + 2, m_size.y); ++row) {
            if (Segment& segment = m_segments[indexOf(column, row)]; segment.isStale) {
                segment = {make(column, row, count), false};
                hasChanged = true;
            }
        }
        for (int part = 0; hasChanged && top + 1 < m_size.y && part < kParts; ++part) {
            if (isSearched(part, column, top, leastLimit) && isSearched(part, column, top + 1, leastLimit))
                largerOfEach(keysOf<Key>(part, pairOf(top)) + column, keysOf<Key>(part, top) + column,
                             keysOf<Key>(part, top + 1) + column, count);
        }
    };
    constexpr size_t kTexelsPerTask = size_t{1} << 18;
    const TexelSpan columns = windows.allColumns();
    const TexelSpan pairs{windows.allRows().first / 2, windows.allRows().last / 2};
    const size_t pairsPerTask = kTexelsPerTask / 2 / (columns.last - columns.first + 1);
    parallelFor(pairs.last - pairs.first + 1, pairsPerTask, [&](size_t begin, size_t end) {
        for (size_t pair = begin; pair < end; ++pair) {
            for (int column = columns.first / kSegment * kSegment; column <= columns.last; column += kSegment)
                refreshPair(column, 2 * (pairs.first + static_cast<int>(pair)));
        }
    });
}

template <class Key>
std::vector<Key> KeyPlane::largestUnder(const PixelWindows& windows, int y, int left, int right, int part, float limit,
                                        Key least) const
{
    const TexelSpan rows = windows.rowsAt(y);
    const int first = windows.columnsAt(left).first;
    const int end = windows.columnsAt(right - 1).last + 1;
    std::vector<Key> ofColumns;
    for (int top = rows.first / 2 * 2; top <= rows.last; top += 2 * kRowsAtOnce) {
        for (int column = first, next = 0; column < end; column = next) {
            next = std::min((column / kSegment + 1) * kSegment, end);
            std::array<const Key*, kRowsAtOnce> searched{};
            auto unused = searched.begin();
            for (int row = top; row < top + 2 * kRowsAtOnce && row <= rows.last; row += 2) {
                const bool upper = row >= rows.first && isSearched(part, column, row, limit);
                const bool lower = row < rows.last && isSearched(part, column, row + 1, limit);
                if (upper || lower)
                    std::fill(unused++, searched.end(),
                              keysOf<Key>(part, upper && lower ? pairOf(row) : (upper ? row : row + 1)) + column);
            }
            if (searched[0] == nullptr)
                continue;
            ofColumns.resize(end - first, least);
            raiseTo(&ofColumns[column - first], searched, next - column);
        }
    }
    if (ofColumns.empty())
        return {};

    // Each entry becomes the largest of `reach` columns, so that two entries cover most pixels.
    int reach = 1;
    std::vector<Key> wider(ofColumns.size());
    for (; 2 * reach <= windows.leastWidth(); reach *= 2) {
        largerOfEach(wider.data(), ofColumns.data(), ofColumns.data() + reach, end - first - reach);
        ofColumns.swap(wider);
    }
    std::vector<Key> ofPixels(right - left);
    for (int x = left; x < right; ++x) {
        const TexelSpan columns = windows.columnsAt(x);
        const int from = columns.first - first;
        const int to = columns.last - first + 1 - reach;
        Key largest = texel::greater(ofColumns[from], ofColumns[to]);
        for (int between = from + reach; between < to; between += reach)
            largest = texel::greater(largest, ofColumns[between]);
        ofPixels[x - left] = largest;
    }
    return ofPixels;
}

template void KeyPlane::refresh<std::int16_t>(const PixelWindows&, float, const MakeSegment&);
template void KeyPlane::refresh<std::int32_t>(const PixelWindows&, float, const MakeSegment&);
template std::vector<std::int16_t> KeyPlane::largestUnder(const PixelWindows&, int, int, int, int, float,
                                                          std::int16_t) const;
template std::vector<std::int32_t> KeyPlane::largestUnder(const PixelWindows&, int, int, int, int, float,
                                                          std::int32_t) const;

} // namespace tb::cpu
