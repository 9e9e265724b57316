#pragma once

// Everything in this folder compiles for the host and for CUDA, so it uses no library beyond these headers.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define TB_HD __host__ __device__ __forceinline__
/// For large functions with several callers, where inlining only costs compile time.
#define TB_HD_OUTLINE __host__ __device__ __noinline__ inline
#else
#define TB_HD [[gnu::always_inline]] inline
#define TB_HD_OUTLINE inline
#endif

#ifdef __CUDA_ARCH__
#define TB_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TB_UNROLL
#else
#define TB_UNROLL _Pragma("GCC unroll 4")
#endif

namespace tb::texel {

template <class To, class From>
TB_HD To bitCast(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
TB_HD T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
TB_HD T greater(T a, T b)
{
    return b > a ? b : a;
}

/// NaN becomes `low`.
template <class T>
TB_HD T clampTo(T value, T low, T high)
{
    return lesser(high, greater(low, value));
}

/// Rounds down. The value must fit an int.
TB_HD int floorToInt(float value)
{
#ifdef __CUDA_ARCH__
    return __float2int_rd(value);
#else
    const int truncated = static_cast<int>(value);
    return truncated - (value < static_cast<float>(truncated) ? 1 : 0);
#endif
}

template <class T>
struct Vec4 {
    T v[4];

    TB_HD T& operator[](int i) { return v[i]; }
    TB_HD const T& operator[](int i) const { return v[i]; }
    /// For an index that is not a constant: v[i] would move the vector from registers to local memory on a GPU.
    TB_HD T pick(int i) const
    {
        if (i < 2)
            return i == 0 ? v[0] : v[1];
        return i == 2 ? v[2] : v[3];
    }
    bool operator==(const Vec4&) const = default;
};

using Float4 = Vec4<float>;
using Double4 = Vec4<double>;
/// One texel or block as stored: up to 16 bytes, little-endian, the rest zero.
using Bits = Vec4<std::uint32_t>;

template <class To, class From>
TB_HD Vec4<To> vectorCast(const Vec4<From>& a)
{
    return {{static_cast<To>(a[0]), static_cast<To>(a[1]), static_cast<To>(a[2]), static_cast<To>(a[3])}};
}

TB_HD Float4 operator+(const Float4& a, const Float4& b)
{
    return {{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}};
}

TB_HD Float4 operator*(const Float4& a, float scale)
{
    return {{a[0] * scale, a[1] * scale, a[2] * scale, a[3] * scale}};
}

struct Float3 {
    float x, y, z;
    bool operator==(const Float3&) const = default;
};

TB_HD Float3 operator+(Float3 a, Float3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

TB_HD Float3 operator*(Float3 a, float scale)
{
    return {a.x * scale, a.y * scale, a.z * scale};
}

TB_HD float dot(Float3 a, Float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TB_HD Float3 unitVector(Float3 a)
{
    return a * (1 / sqrtf(dot(a, a)));
}

TB_HD Float3 operator-(Float3 a, Float3 b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

/// A place or a size within one mip level. z counts slices, layers or faces (six to a cube).
struct Int3 {
    int x, y, z;

    bool operator==(const Int3&) const = default;
};

} // namespace tb::texel
