#include "io/codecs/PngFilters.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tb {
namespace {

enum class PngFilter : std::uint8_t { None, Sub, Up, Average, Paeth };
constexpr size_t kPngFilterCount = 5;

/// Eight bytes, each with room for sums and differences. The largest pixel has as many.
using ByteLanes = std::int16_t __attribute__((vector_size(16)));
using PackedLanes = std::uint8_t __attribute__((vector_size(8)));
constexpr size_t kByteLanes = sizeof(PackedLanes);
static_assert(PngFilters::kSlack >= kByteLanes);

ByteLanes loadLanes(const std::byte* bytes)
{
    using Words = std::uint64_t __attribute__((vector_size(16)));
    using Narrow = std::uint8_t __attribute__((vector_size(16)));
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    // GCC 12 makes one instruction of this shuffle, and several of __builtin_convertvector.
    return reinterpret_cast<ByteLanes>(__builtin_shufflevector(reinterpret_cast<Narrow>(Words{word, 0}), Narrow{}, 0,
                                                               16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void storeLanes(ByteLanes lanes, std::byte* bytes)
{
    const auto packed = __builtin_convertvector(lanes, PackedLanes);
    std::memcpy(bytes, &packed, sizeof packed);
}

ByteLanes leastLanes(ByteLanes a, ByteLanes b)
{
    return a < b ? a : b;
}

ByteLanes absoluteLanes(ByteLanes lanes)
{
    const ByteLanes negated = -lanes;
    return lanes > negated ? lanes : negated;
}

template <PngFilter Filter>
ByteLanes predictLanes(ByteLanes left, ByteLanes above, ByteLanes corner)
{
    if constexpr (Filter == PngFilter::Paeth) {
        // The neighbor that is nearest to left + above - corner; of equals, the first.
        const ByteLanes toLeft = absoluteLanes(above - corner);
        const ByteLanes toAbove = absoluteLanes(left - corner);
        const ByteLanes toCorner = absoluteLanes((above - corner) + (left - corner));
        return toLeft > leastLanes(toAbove, toCorner) ? (toAbove > toCorner ? corner : above) : left;
    } else if constexpr (Filter == PngFilter::Average) {
        return (left + above) >> 1;
    } else if constexpr (Filter == PngFilter::Up) {
        return above;
    } else if constexpr (Filter == PngFilter::Sub) {
        return left;
    } else {
        return ByteLanes{};
    }
}

/// A row and the one above it, unfiltered.
struct RowPair {
    std::byte* row;
    const std::byte* above;
    size_t bytes;
    size_t pixelBytes;
};

template <PngFilter Filter>
ByteLanes differencesAt(RowPair rows, size_t at)
{
    const ByteLanes predicted =
        predictLanes<Filter>(loadLanes(rows.row + at - rows.pixelBytes), loadLanes(rows.above + at),
                             loadLanes(rows.above + at - rows.pixelBytes));
    return (loadLanes(rows.row + at) - predicted) & 255;
}

/// By the sum of the differences as signed bytes, which the specification suggests. A last part of eight is left out.
size_t choosePngFilter(RowPair rows)
{
    // A lane holds the sum of 255 differences.
    constexpr size_t kRun = 255 * kByteLanes;
    const size_t end = rows.bytes / kByteLanes * kByteLanes;
    const auto size = [](ByteLanes differences) { return leastLanes(differences, 256 - differences); };
    std::array<size_t, kPngFilterCount> totals{};
    for (size_t start = 0; start < end; start += kRun) {
        std::array<ByteLanes, kPngFilterCount> sums{};
        for (size_t at = start; at < std::min(start + kRun, end); at += kByteLanes) {
            sums[0] += size(differencesAt<PngFilter::None>(rows, at));
            sums[1] += size(differencesAt<PngFilter::Sub>(rows, at));
            sums[2] += size(differencesAt<PngFilter::Up>(rows, at));
            sums[3] += size(differencesAt<PngFilter::Average>(rows, at));
            sums[4] += size(differencesAt<PngFilter::Paeth>(rows, at));
        }
        for (size_t filter = 0; filter < kPngFilterCount; ++filter) {
            for (size_t lane = 0; lane < kByteLanes; ++lane)
                totals[filter] += sums[filter][lane];
        }
    }
    return std::ranges::min_element(totals) - totals.begin();
}

template <PngFilter Filter>
void applyPngFilter(RowPair rows, std::byte* filtered)
{
    for (size_t at = 0; at < rows.bytes; at += kByteLanes)
        storeLanes(differencesAt<Filter>(rows, at), filtered + at);
}

/// Each pixel needs the one before it. What the lanes beyond a pixel store, the next pixel overwrites.
template <PngFilter Filter>
void undoPngFilter(RowPair rows, const std::byte* filtered)
{
    const size_t step = Filter == PngFilter::None || Filter == PngFilter::Up ? kByteLanes : rows.pixelBytes;
    ByteLanes left{};
    ByteLanes corner{};
    for (size_t at = 0; at < rows.bytes; at += step) {
        const ByteLanes above = loadLanes(rows.above + at);
        left = (loadLanes(filtered + at) + predictLanes<Filter>(left, above, corner)) & 255;
        corner = above;
        storeLanes(left, rows.row + at);
    }
}

/// Each texel's alpha is overwritten by the next pixel.
template <class Texel>
void dropAlpha(Bytes row, std::byte* pixels)
{
    for (size_t at = 0; at < row.size(); at += sizeof(Texel), pixels += sizeof(Texel) / 4 * 3)
        std::memcpy(pixels, &row[at], sizeof(Texel));
}

template <class Texel>
void addOpaqueAlpha(const std::byte* pixels, MutableBytes row)
{
    constexpr Texel kAlpha = ~(~Texel{0} >> (2 * sizeof(Texel)));
    for (size_t at = 0; at < row.size(); at += sizeof(Texel), pixels += sizeof(Texel) / 4 * 3) {
        Texel texel = 0;
        std::memcpy(&texel, pixels, sizeof texel);
        texel |= kAlpha;
        std::memcpy(&row[at], &texel, sizeof texel);
    }
}

void swapSampleBytes(MutableBytes samples)
{
    for (size_t at = 0; at < samples.size(); at += 2) {
        std::uint16_t sample = 0;
        std::memcpy(&sample, &samples[at], sizeof sample);
        sample = static_cast<std::uint16_t>(sample << 8 | sample >> 8);
        std::memcpy(&samples[at], &sample, sizeof sample);
    }
}

} // namespace

size_t PngLayout::sampleBytes() const
{
    return format.asNormalized().encoding() == Encoding::Unorm16 ? 2 : 1;
}

PngFilters::PngFilters(const PngLayout& layout)
    : m_layout(layout), m_last(layout.lineBytes() - 1 + 2 * kSlack), m_above(m_last.size())
{
}

void PngFilters::skip(Bytes row)
{
    std::swap(m_last, m_above);
    const bool isWide = m_layout.sampleBytes() == 2;
    if (m_layout.lacksAlpha)
        (isWide ? dropAlpha<std::uint64_t> : dropAlpha<std::uint32_t>)(row, &m_last[kSlack]);
    else
        std::ranges::copy(row, &m_last[kSlack]);
    if (isWide)
        swapSampleBytes({&m_last[kSlack], m_layout.lineBytes() - 1});
}

void PngFilters::filter(Bytes row, std::byte* line)
{
    using enum PngFilter;
    constexpr std::array kApply{applyPngFilter<None>, applyPngFilter<Sub>, applyPngFilter<Up>, applyPngFilter<Average>,
                                applyPngFilter<Paeth>};
    skip(row);
    const RowPair rows{&m_last[kSlack], &m_above[kSlack], m_layout.lineBytes() - 1, m_layout.pixelBytes()};
    const size_t number = choosePngFilter(rows);
    line[0] = static_cast<std::byte>(number);
    kApply[number](rows, line + 1);
}

Result<void> PngFilters::unfilter(const std::byte* line, MutableBytes row)
{
    using enum PngFilter;
    constexpr std::array kUndo{undoPngFilter<None>, undoPngFilter<Sub>, undoPngFilter<Up>, undoPngFilter<Average>,
                               undoPngFilter<Paeth>};
    const auto number = static_cast<size_t>(line[0]);
    if (number >= kUndo.size())
        return fail(ErrorKind::DamagedFile, "A row has filter {}, which PNG lacks. Copy or export it again.", number);
    std::swap(m_last, m_above);
    kUndo[number]({&m_last[kSlack], &m_above[kSlack], m_layout.lineBytes() - 1, m_layout.pixelBytes()}, line + 1);

    const bool isWide = m_layout.sampleBytes() == 2;
    if (m_layout.lacksAlpha)
        (isWide ? addOpaqueAlpha<std::uint64_t> : addOpaqueAlpha<std::uint32_t>)(&m_last[kSlack], row);
    else
        std::copy_n(&m_last[kSlack], row.size(), row.data());
    if (isWide)
        swapSampleBytes(row);
    return {};
}

} // namespace tb
