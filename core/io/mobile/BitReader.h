#pragma once

#include "base/HostBuffer.h"

#include <cstdint>
#include <cstring>

namespace tb::mobile {

/// Reads borrowed bytes from their low bits up. It gives zeros past the end, so a loop may check for damage afterward.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : m_bytes(bytes) {}

    /// Up to 16 bits.
    unsigned peek(unsigned count) const
    {
        const size_t first = m_position / 8;
        std::uint32_t word = 0;
        if (first + sizeof word <= m_bytes.size())
            std::memcpy(&word, &m_bytes[first], sizeof word);
        else if (first < m_bytes.size())
            std::memcpy(&word, &m_bytes[first], m_bytes.size() - first);
        return word >> (m_position % 8) & ((1U << count) - 1);
    }
    void skip(unsigned count) { m_position += count; }
    unsigned read(unsigned count)
    {
        const unsigned value = peek(count);
        skip(count);
        return value;
    }

    void markDamaged() { m_position = 8 * m_bytes.size() + 1; }
    /// True once it has been marked, or read past its end.
    bool isDamaged() const { return m_position > 8 * m_bytes.size(); }

private:
    Bytes m_bytes;
    size_t m_position = 0;
};

} // namespace tb::mobile
