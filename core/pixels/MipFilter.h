#pragma once

#include <cstdint>

namespace tb {

enum class MipFilter : std::uint8_t { Box, Kaiser };

} // namespace tb
