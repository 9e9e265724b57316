#pragma once

#include "model/Flags.h"
#include "model/Format.h"
#include "texel/Shape.h"

namespace tb {

using texel::isCube;
using texel::isInLinearMemory;
using texel::isLayered;
using texel::isOneDimensional;
using texel::Shape;

/// Those of width, height and depth that a size of this shape has. Layers and faces are not among them.
inline size_t axisCount(Shape shape)
{
    return shape == Shape::ThreeD ? 3 : (isOneDimensional(shape) ? 1 : 2);
}

inline constexpr std::array kShapes{Shape::OneD,           Shape::TwoD,        Shape::ThreeD,
                                    Shape::OneDLayered,    Shape::TwoDLayered, Shape::Cubemap,
                                    Shape::CubemapLayered, Shape::Linear,      Shape::Pitch2D};

constexpr size_t kFaces = 6;

constexpr size_t imagesPerLayer(Shape shape)
{
    return isCube(shape) ? kFaces : 1;
}

/// A size in texels. Within a mip level, depth counts its "images": slices, layers, or faces with six to a cube.
struct Extent {
    size_t width = 1;
    size_t height = 1;
    size_t depth = 1;

    bool operator==(const Extent&) const = default;
};

/// What holds the texels.
enum class Memory : std::uint8_t { Array, Linear, Pitched };

/// The driver's CUDA_ARRAY3D_DESCRIPTOR plus a mip count or, for linear and pitched memory, the fields of its
/// CUDA_RESOURCE_DESC. It can hold any mistake that a program can make; the
/// accessors below are meaningful for those that validate() accepts.
struct Descriptor {
    size_t width = 0;
    size_t height = 0; ///< 0 for 1D shapes.
    size_t depth = 0;  ///< Slices, layers or faces; 0 for 1D and 2D.
    Format format;
    Flags flags = 0;
    size_t mipLevels = 0; ///< 0 for a plain array. Even 1 makes a mipmapped array.
    Memory memory = Memory::Array;
    size_t pitch = 0;  ///< Of pitched memory, in bytes. 0 for the one that cuMemAllocPitch chooses.
    size_t offset = 0; ///< Of linear or pitched memory: the bytes from the start of its allocation to the first texel.
    std::uint32_t memoryFlags = 0; ///< OpenCL's, as in MemoryFlags.h. Other devices ignore them.

    /// The parts of `size` that the shape lacks are ignored, as is `layers`, which counts cubes for cubemaps.
    /// YUV formats get the video flag.
    static Descriptor of(Shape shape, Extent size, size_t layers, Format format, Flags flags = 0, size_t mipLevels = 0);

    Shape shape() const;
    bool has(Flags bits) const { return (flags & bits) != 0; }
    /// Width, height and slices, with 1 for what the shape lacks.
    Extent size() const;
    /// Layers or cubes; 1 for the other shapes.
    size_t layers() const;

    bool isMipmapped() const { return mipLevels > 0; }
    /// The length of a mip chain that ends at one texel.
    size_t fullMipCount() const;
    /// The levels that the array has: at least 1, and clamped as the driver clamps.
    size_t levelCount() const;
    Extent levelExtent(size_t level) const;

    bool operator==(const Descriptor&) const = default;
};

/// The layers as users count them: the cubes of a cubemap, and the slices of a volume.
size_t layerCount(const Descriptor& descriptor);

} // namespace tb
