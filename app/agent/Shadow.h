#pragma once

#include "app/agent/Checker.h"

namespace tb::agent {

/// A copy of some of the program's memory as it was last seen, and which of its words have been written. A word counts
/// as written once a copy or a memset has covered it, or its value has changed. The program's memory is never filled
/// with a marker, because that could change its results.
class Shadow {
public:
    /// What memory holds when it is first covered.
    enum class Start : std::uint8_t {
        Leftovers, ///< Whatever it was allocated with, but for what noteWritten() has been told.
        Zeros,     ///< It was allocated with zeros, and all else was written.
        Unknown,   ///< Any of it may have been written.
    };

    size_t coveredBytes() const { return m_bytes; }
    bool isOnDevice() const { return m_block && !m_block->isOnHost; }
    CUdeviceptr address() const { return m_block->address; }
    bool isAllWritten() const { return m_isAllWritten; }

    void noteWritten(const ByteBox& box);
    void noteAllWritten();

    /// Covers at least the first `bytes` of `source`, and brings the mask up to date. The context must be idle.
    Result<void> cover(CUdeviceptr source, size_t bytes, Start start, Checker& checker);
    /// True where cover() has work to do.
    bool needsCover(size_t bytes) const { return bytes > m_bytes || !m_unmarked.empty(); }
    Result<void> moveToHost(Checker& checker);
    /// Gives its memory back. What has been written is then unknown.
    void release();

    /// For the bytes from `begin` up to `end`. Runs that meet share no granule.
    CheckJob job(CUdeviceptr source, size_t begin, size_t end, FloatKind kind = FloatKind::None) const;
    /// A byte for each granule of that run. `checker` may be null while nothing is covered.
    Result<std::vector<std::uint8_t>> writtenMask(size_t begin, size_t end, const Checker* checker) const;

private:
    CUdeviceptr maskAddress() const;
    Result<void> moveTo(size_t bytes, Scratch::Place place, Checker& checker);

    BlockPtr m_block; ///< The copy, and then the mask.
    size_t m_bytes = 0;
    std::vector<ByteBox> m_unmarked; ///< Written, and not yet in the mask.
    bool m_isAllWritten = false;
};

} // namespace tb::agent
