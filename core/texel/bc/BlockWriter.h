#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// Fills a block with fields, from its lowest bit up.
class BlockWriter {
public:
    /// Appends the lowest `count` bits of a value: 0 to 24 at a time, and 128 in all.
    TB_HD void put(int value, int count)
    {
        const std::uint64_t field = static_cast<std::uint32_t>(value) & ((1U << count) - 1);
        if (m_position < 64)
            m_low |= field << m_position;
        if (m_position + count > 64)
            m_high |= m_position < 64 ? field >> (64 - m_position) : field << (m_position % 64);
        m_position += count;
    }

    TB_HD Bits bits() const
    {
        return vectorCast<std::uint32_t>(Vec4<std::uint64_t>{{m_low, m_low >> 32, m_high, m_high >> 32}});
    }

private:
    std::uint64_t m_low = 0;
    std::uint64_t m_high = 0;
    int m_position = 0;
};

} // namespace tb::texel
