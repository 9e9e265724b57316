#pragma once

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tb {

/// As the names of a capture's files have it.
inline std::string hashText(XXH128_hash_t hash)
{
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

inline std::string hashText(std::string_view text)
{
    return hashText(XXH3_128bits(text.data(), text.size()));
}

} // namespace tb
