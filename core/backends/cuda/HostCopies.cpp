#include "cuda/HostCopies.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace tb::cuda {

#ifdef __x86_64__
namespace {

constexpr size_t kCacheLine = 64;

bool canDemoteLines()
{
    unsigned unused = 0;
    unsigned features = 0;
    return __get_cpuid_count(7, 0, &unused, &unused, &features, &unused) != 0 && (features & bit_CLDEMOTE) != 0;
}

[[gnu::target("cldemote")]] void demoteLines(std::byte* start, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += kCacheLine)
        _cldemote(start + done);
}

} // namespace
#endif

void copyPastCache(std::byte* to, const std::byte* from, size_t bytes)
{
#ifdef __x86_64__
    const size_t head = std::min(bytes, (kCacheLine - reinterpret_cast<std::uintptr_t>(to) % kCacheLine) % kCacheLine);
    std::memcpy(to, from, head);
    size_t done = head;
    for (; done + kCacheLine <= bytes; done += kCacheLine) {
        const auto* source = reinterpret_cast<const __m128i*>(from + done);
        auto* target = reinterpret_cast<__m128i*>(to + done);
        for (size_t i = 0; i < kCacheLine / sizeof(__m128i); ++i)
            _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
    std::memcpy(to + done, from + done, bytes - done);
#else
    std::memcpy(to, from, bytes);
#endif
}

void copyToSharedCache(std::byte* to, const std::byte* from, size_t bytes)
{
#ifdef __x86_64__
    static const bool canDemote = canDemoteLines();
    if (canDemote) {
        std::memcpy(to, from, bytes);
        demoteLines(to, bytes);
        return;
    }
#endif
    copyPastCache(to, from, bytes);
}

} // namespace tb::cuda
