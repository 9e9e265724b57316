#include "app/agent/Shadow.h"

#include "base/Checked.h"

namespace tb::agent {
namespace {

size_t copyBytesFor(size_t bytes)
{
    return roundUp(bytes, 256);
}

size_t maskBytesFor(size_t bytes)
{
    return copyBytesFor(bytes) / kGranuleBytes;
}

} // namespace

void Shadow::noteWritten(const ByteBox& box)
{
    constexpr size_t kMostUnmarked = 16384;
    if (m_isAllWritten)
        return;
    const auto isRun = [](const ByteBox& each) { return each.bytes() == each.end() - each.offset; };
    if (!m_unmarked.empty() && isRun(box) && isRun(m_unmarked.back()) && box.offset >= m_unmarked.back().offset &&
        box.offset <= m_unmarked.back().end()) {
        ByteBox& last = m_unmarked.back();
        last = {last.offset, std::max(last.end(), box.end()) - last.offset};
    } else {
        m_unmarked.push_back(isRun(box) ? ByteBox{box.offset, box.bytes()} : box);
    }
    if (m_unmarked.size() > kMostUnmarked)
        noteAllWritten();
}

void Shadow::noteAllWritten()
{
    m_isAllWritten = true;
    m_unmarked.clear();
}

CUdeviceptr Shadow::maskAddress() const
{
    return m_block->address + copyBytesFor(m_bytes);
}

Result<void> Shadow::moveTo(size_t bytes, Scratch::Place place, Checker& checker)
{
    const BlockPtr block = TB_TRY(checker.scratch().allocate(copyBytesFor(bytes) + maskBytesFor(bytes), place));
    const CUdeviceptr mask = block->address + copyBytesFor(bytes);
    TB_TRY(TB_AGENT_CALL(cuMemsetD8Async, mask, 0, maskBytesFor(bytes), checker.stream()));
    if (m_block) {
        TB_TRY(TB_AGENT_CALL(cuMemcpyAsync, block->address, address(), m_bytes, checker.stream()));
        TB_TRY(TB_AGENT_CALL(cuMemcpyAsync, mask, maskAddress(), maskBytesFor(m_bytes), checker.stream()));
        TB_TRY(checker.finish());
    }
    m_block = block;
    m_bytes = bytes;
    return {};
}

Result<void> Shadow::cover(CUdeviceptr source, size_t bytes, Start start, Checker& checker)
{
    if (const size_t old = m_bytes; bytes > old) {
        TB_TRY(moveTo(bytes, Scratch::Place::Anywhere, checker));
        TB_TRY(start == Start::Zeros
                   ? TB_AGENT_CALL(cuMemsetD8Async, address() + old, 0, bytes - old, checker.stream())
                   : TB_AGENT_CALL(cuMemcpyAsync, address() + old, source + old, bytes - old, checker.stream()));
        if (start == Start::Unknown)
            old == 0 ? noteAllWritten() : noteWritten({old, bytes - old});
    }
    for (const ByteBox& box : m_unmarked) {
        if (box.offset < m_bytes)
            TB_TRY(checker.markWritten(maskAddress(), m_bytes, box));
    }
    // What lies beyond is marked if the shadow grows.
    std::erase_if(m_unmarked, [this](const ByteBox& box) { return box.end() <= m_bytes; });
    return checker.finish();
}

Result<void> Shadow::moveToHost(Checker& checker)
{
    TB_TRY(moveTo(m_bytes, Scratch::Place::Host, checker));
    return checker.finish();
}

void Shadow::release()
{
    if (m_block)
        noteAllWritten();
    m_block.reset();
    m_bytes = 0;
}

CheckJob Shadow::job(CUdeviceptr source, size_t begin, size_t end, FloatKind kind) const
{
    return {pointerTo<const char>(source),
            pointerTo<char>(address()),
            m_isAllWritten ? nullptr : pointerTo<std::uint8_t>(maskAddress()),
            m_bytes,
            begin / kGranuleBytes,
            end >= m_bytes ? divideRoundingUp(m_bytes, kGranuleBytes) : end / kGranuleBytes,
            kind};
}

Result<std::vector<std::uint8_t>> Shadow::writtenMask(size_t begin, size_t end, const Checker* checker) const
{
    const size_t first = begin / kGranuleBytes;
    std::vector<std::uint8_t> mask(divideRoundingUp(end, kGranuleBytes) - first);
    if (m_block)
        TB_TRY(checker->read(maskAddress() + first, std::as_writable_bytes(std::span(mask))));
    for (const ByteBox& box : m_unmarked) {
        for (size_t row = 0; row < box.height * box.depth; ++row) {
            const size_t start = box.offset + row / box.height * box.imageBytes + row % box.height * box.pitch;
            const size_t stop = divideRoundingUp(std::min(start + box.width, end), 4);
            for (size_t word = std::max(start, begin) / 4; word < stop;) {
                const size_t whole = word % 4 == 0 ? (stop - word) / 4 : 0;
                if (whole > 0)
                    std::fill_n(&mask[word / 4 - first], whole, kAllWordsWritten);
                else
                    mask[word / 4 - first] |= 1U << word % 4;
                word += std::max<size_t>(4 * whole, 1);
            }
        }
    }
    return mask;
}

} // namespace tb::agent
