#pragma once

// The choices that a timed copy has.

#include <array>
#include <cstdint>
#include <string_view>

namespace tb {

enum class MemoryKind : std::uint8_t { Pageable, Pinned, WriteCombined, Registered, Linear, Pitched, Array };

constexpr bool isOnHost(MemoryKind kind)
{
    return kind < MemoryKind::Linear;
}
/// "pageable", "write-combined".
std::string_view memoryKindName(MemoryKind kind);

/// How the host's thread waits for the device.
enum class Scheduling : std::uint8_t { Automatic, Spin, Yield, Block };
inline constexpr std::array kSchedulingNames{"auto", "spin", "yield", "block"};

} // namespace tb
