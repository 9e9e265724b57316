#pragma once

#include <cstddef>
#include <limits>

namespace tb {

static_assert(sizeof(size_t) == 8, "Sizes of arrays and files need 64 bits");

/// What a size becomes when it overflows. No memory or file is this large, so every later size check refuses it.
constexpr size_t kOverflowedSize = std::numeric_limits<size_t>::max();

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;
constexpr size_t kGiB = 1024 * kMiB;

constexpr size_t checkedAdd(size_t a, size_t b)
{
    size_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? kOverflowedSize : sum;
}

template <class... More>
constexpr size_t checkedProduct(size_t a, size_t b, More... more)
{
    size_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        product = kOverflowedSize;
    if constexpr (sizeof...(more) > 0)
        return checkedProduct(product, more...);
    else
        return product;
}

constexpr size_t divideRoundingUp(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr size_t roundUp(size_t value, size_t multiple)
{
    return checkedProduct(divideRoundingUp(value, multiple), multiple);
}

} // namespace tb
