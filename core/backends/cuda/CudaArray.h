#pragma once

#include "cuda/Scratch.h"
#include "device/Device.h"

namespace tb::cuda {

/// The part of one plane that a region covers, in the units of cuMemcpy3D: bytes across and rows of elements down.
struct PlaneBox {
    CUarray array = nullptr; ///< Null for linear and pitched memory, which have the next two instead.
    CUdeviceptr address = 0;
    size_t pitch = 0;
    size_t imageRows = 0; ///< From one image to the next, where memory has several.
    CUmemorytype memoryType = CU_MEMORYTYPE_DEVICE;
    size_t xBytes = 0;
    size_t y = 0;
    size_t z = 0;
    size_t rowBytes = 0;
    size_t rows = 0;
    size_t images = 0;
    size_t packedOffset = 0;     ///< Of the plane within the region's packed bytes.
    size_t packedImageBytes = 0; ///< From one image's plane to the next one's there.
};

/// The description of a copy between a box and linear memory that holds it with no padding.
CUDA_MEMCPY3D linearCopy(const PlaneBox& box, Direction direction, CUmemorytype type, void* memory);

/// The same for a copy between two boxes of one size.
CUDA_MEMCPY3D boxCopy(const PlaneBox& source, const PlaneBox& target);

/// Storage over the packed bytes of a piece, addressed as within the region that the piece counts from.
texel::LinearStorage storageOfPiece(Format format, const Region& piece, std::byte* packed);

/// A CUDA array, a mipmapped one, or linear or pitched memory.
class CudaArray final : public Array {
public:
    /// A temporary that the GPU has no room for lies in ordinary host memory. Copies reach it, and so do kernels,
    /// through scratch memory.
    enum class Place : std::uint8_t { Gpu, Host };

    /// The contents are undefined on the GPU, and zeros on the host. The context must be current, here and for the
    /// functions below.
    static Result<std::shared_ptr<CudaArray>> create(ContextPtr context, const Descriptor& descriptor,
                                                     Place place = Place::Gpu);
    CudaArray(ContextPtr context, const Descriptor& descriptor, Place place);
    ~CudaArray() override;

    /// Both are for a restart of the context, and for asking the driver about a descriptor that is not validated.
    Result<void> allocate();
    void release();
    const Context& context() const { return *m_context; }
    /// Only for an array with the deferred-mapping flag.
    Result<size_t> requiredBytes() const;

    Result<Descriptor> queryDescriptor();
    std::vector<PlaneBox> boxes(const Region& region) const;

    /// Both copy between a region and its packed bytes with cuMemcpy3D, on the default stream.
    Result<void> copyWithHost(const Region& region, Direction direction, std::byte* packed) const;
    Result<void> copyWithDevice(const Region& region, Direction direction, void* packed) const;

    /// With driver 580, copies of YUV arrays that stay on the GPU report success and put the bytes in the wrong places.
    bool copiesOnlyWithHost() const { return format().isYuv(); }

    bool hasSurface() const { return m_place == Place::Gpu && descriptor().has(flag::kSurface) && format().isPlain(); }
    /// Kernels reach linear and pitched memory through memoryAt().
    bool hasPointer() const { return static_cast<bool>(m_memory); }
    /// Made on first use.
    Result<CUsurfObject> surface(size_t level);
    /// Made on first use: point-filtered and clamped, reading integer formats as integers. It spans all levels, because
    /// a texture over one level of a layered array finds only the first layer where it belongs.
    Result<CUtexObject> texture();
    /// The user's. It lasts until one with other settings is asked for.
    Result<CUtexObject> texture(const Sampler& sampler);
    /// The texels of linear or pitched memory, from the corner of a region.
    texel::LinearPlane memoryAt(const Region& region) const;
    /// For drawing what has no texture: a copy of whole images of the first level, addressed as within the level. It is
    /// kept until the array changes or other images are asked for.
    Result<texel::LinearStorage> mirror(const Region& images);
    void noteWritten() { m_mirrored.reset(); }
    /// Mipmapped arrays and cubemaps take no others.
    bool usesNormalizedCoordinates() const { return descriptor().isMipmapped() || isCube(descriptor().shape()); }

private:
    struct Level {
        CUarray array = nullptr;
        std::array<CUarray, texel::kMaxPlanes> planes{};
        OwnedSurface surface;
        std::array<HostBuffer, texel::kMaxPlanes> hostPlanes; ///< Each with all of its images.
    };

    CUDA_RESOURCE_DESC resource(size_t plane) const;
    Result<void> allocateOnHost();
    Result<Descriptor> queryMemory();
    Result<void> copyPlanes(const Region& region, Direction direction, CUmemorytype type, void* memory) const;

    ContextPtr m_context;
    Place m_place;
    OwnedArray m_array;
    OwnedMipmappedArray m_mipmapped;
    OwnedMemory m_memory;
    OwnedArray m_yuy2Texels;
    std::vector<Level> m_levels;
    OwnedTexture m_texture;
    OwnedTexture m_usersTexture;
    Sampler m_usersSampler;
    Scratch m_mirror;
    std::optional<Region> m_mirrored;
};

inline CudaArray& asCudaArray(Array& array)
{
    return static_cast<CudaArray&>(array);
}

} // namespace tb::cuda
