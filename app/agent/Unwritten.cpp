#include "app/agent/Unwritten.h"

#include <cstring>

namespace tb::agent {

void Unwritten::addTo(CaptureRecord& record) const
{
    constexpr size_t kMostSeries = 256;
    std::vector<std::array<size_t, 4>> series;
    for (const auto& [begin, end] : runs) {
        if (!series.empty() && series.back()[1] == end - begin) {
            auto& [offset, bytes, stride, count] = series.back();
            stride = count == 1 ? begin - offset : stride;
            if (begin == offset + count * stride) {
                ++count;
                continue;
            }
        }
        if (series.size() == kMostSeries)
            break;
        series.push_back({begin, end - begin, 0, 1});
    }
    if (!series.empty())
        record["unwritten"] = series;
    if (zerosAtEnd > 0)
        record["zeros_at_end"] = zerosAtEnd;
}

Result<Unwritten> findUnwritten(const Shadow& shadow, size_t begin, Bytes bytes, bool hasKernelChanges,
                                const Checker* checker)
{
    Unwritten found;
    if (shadow.isAllWritten())
        return found;
    const size_t end = begin + bytes.size();
    const std::vector<std::uint8_t> mask = TB_TRY(shadow.writtenMask(begin, end, checker));
    const auto maskAt = [&](size_t at) { return mask[at / kGranuleBytes - begin / kGranuleBytes]; };
    const auto isWritten = [&](size_t at) { return (maskAt(at) >> at / 4 % 4 & 1) != 0; };
    // The start of the next word, or of the next granule where this one is all alike.
    const auto after = [&](size_t at) {
        const size_t step = maskAt(at) == 0 || maskAt(at) == kAllWordsWritten ? kGranuleBytes : 4;
        return std::min(at / step * step + step, end);
    };
    for (size_t at = begin; at < end;) {
        while (at < end && isWritten(at))
            at = after(at);
        const size_t start = at;
        while (at < end && !isWritten(at))
            at = after(at);
        const Bytes run = bytes.subspan(start - begin, at - start);
        if (run.empty())
            break;
        if (!hasKernelChanges || run[0] != std::byte{0} || std::memcmp(run.data(), run.data() + 1, run.size() - 1) != 0)
            found.runs.emplace_back(start - begin, at - begin);
        else if (at == end)
            found.zerosAtEnd = run.size();
    }
    return found;
}

} // namespace tb::agent
