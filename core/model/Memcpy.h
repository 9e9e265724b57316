#pragma once

// A copy to or from an array, with its numbers as a program hands them to one of CUDA's calls.

#include "model/Descriptor.h"

#include <optional>

namespace tb {

/// A family of calls that count alike. The direction chooses among cudaMemcpy2DToArray and its siblings (Runtime2D),
/// and among cuMemcpyHtoA and its siblings (Driver1D).
enum class MemcpyApi : std::uint8_t { Runtime3D, Runtime2D, Driver3D, Driver2D, Driver1D };
inline constexpr std::array kMemcpyApis{MemcpyApi::Runtime3D, MemcpyApi::Runtime2D, MemcpyApi::Driver3D,
                                        MemcpyApi::Driver2D, MemcpyApi::Driver1D};

/// How many of width, height and depth the calls take.
size_t memcpyAxes(MemcpyApi api);

enum class MemcpyMemory : std::uint8_t { Array, Host, Device };

/// Along x, y and z.
using MemcpyXyz = std::array<size_t, 3>;

struct MemcpyEnd {
    MemcpyMemory memory = MemcpyMemory::Host;
    Descriptor array; ///< This and the next two matter only for an array, the last three only for linear memory.
    size_t level = 0;
    size_t plane = 0; ///< Of a YUV array, which is copied plane by plane.
    MemcpyXyz position{};
    size_t pitch = 0;
    size_t rows = 0;        ///< From one image to the next: srcHeight, dstHeight or ysize.
    size_t bufferBytes = 0; ///< From the pointer to the end of its allocation. 0 where that is not known.

    bool isArray() const { return memory == MemcpyMemory::Array; }
    bool operator==(const MemcpyEnd&) const = default;
};

/// The index of an end.
constexpr size_t kMemcpySource = 0;
constexpr size_t kMemcpyTarget = 1;

enum class MemcpyNumber : std::uint8_t { Width, Height, Depth, X, Y, Z, Pitch, Rows, BufferBytes };

struct MemcpyField {
    MemcpyNumber number;
    size_t end = 0; ///< Means nothing to the width, height and depth.

    static MemcpyField size(size_t axis) { return {static_cast<MemcpyNumber>(axis)}; }
    static MemcpyField position(size_t end, size_t axis) { return {static_cast<MemcpyNumber>(3 + axis), end}; }
    bool isSize() const { return number <= MemcpyNumber::Depth; }
};

/// It can hold any mistake. Numbers that the call does not take are ignored.
struct Memcpy {
    MemcpyApi api = MemcpyApi::Runtime3D;
    std::array<MemcpyEnd, 2> ends;
    MemcpyXyz size{};

    size_t& operator[](MemcpyField field);
    size_t operator[](MemcpyField field) const;
    bool takes(MemcpyField field) const;
    /// The numbers that the call takes: the size, the source's, then the target's. Buffer sizes are not among them.
    std::vector<MemcpyField> fields() const;
    /// The array in whose texels cudaMemcpy3D counts the size: the source, if both ends are arrays.
    const MemcpyEnd& countingArray() const { return ends[ends[kMemcpySource].isArray() ? 0 : 1]; }

    bool operator==(const Memcpy&) const = default;
};

/// A level or plane of an array, as copies see it. An element is a texel, or a block of a compressed format.
struct MemcpyGrid {
    size_t elementBytes = 1;
    size_t blockSide = 1;
    MemcpyXyz texels{}; ///< The last counts images: slices, layers or faces.
    MemcpyXyz length{}; ///< Bytes of a row, rows of elements, and images.
};

// The functions below need an array at one end at least, with a legal descriptor, level and plane.

MemcpyGrid memcpyGrid(const MemcpyEnd& array);

/// The same copy in cuMemcpy3D's numbers: bytes, rows of elements and images. Results that overflow saturate.
Memcpy asDriver3D(const Memcpy& copy);
/// The same copy in the numbers of `api`, as far as that can express it.
Memcpy inApi(const Memcpy& copy, MemcpyApi api);

/// The size, in the call's units, that reaches from each array's position to the nearest end of an array. A position
/// beyond its array counts as 0.
MemcpyXyz sizeToEnd(const Memcpy& copy);
/// As much of the level as one call can copy, from or to linear memory without padding. Buffer sizes stay.
Memcpy wholeLevelCopy(Memcpy copy, MemcpyApi api);

/// The offsets of the first and the last byte that a copy touches: from the pointer, or within an array's packed level.
struct MemcpySpan {
    size_t first = 0;
    size_t last = 0;
};

/// Where the numbers say that the bytes lie, which is also what the driver checks an allocation against. The copy must
/// not be empty.
MemcpySpan describedSpan(const Memcpy& copy, size_t end);
/// Whether the driver takes the images of this end to be one row apart, whatever the call says. Driver 580 does so for
/// device memory where the other end is a 1D layered array.
bool ignoresImageRows(const Memcpy& copy, size_t end);
/// Where they really lie.
MemcpySpan touchedSpan(const Memcpy& copy, size_t end);
size_t copiedBytes(const Memcpy& copy);

} // namespace tb
