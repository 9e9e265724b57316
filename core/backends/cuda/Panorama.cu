#include "cuda/KernelLaunch.cuh"

#include <algorithm>

namespace tb::cuda {
namespace {

using texel::PanoramaToCube;

constexpr int kWarp = 32;
constexpr int kWarps = 8;
constexpr int kTileWidth = kWarp;
constexpr int kTileHeight = 48;    ///< Higher ones share more, but those near the poles end after all others.
constexpr int kBlocksTogether = 4; ///< On one multiprocessor. With more, the tiles' registers spill.
static_assert(texel::Outline::kParts == kWarp);

/// How the panorama is read. Choosing outside the loops over its texels makes them several times shorter.
enum class Reading : std::uint8_t { Any, StoredInSurface, StoredInMemory };

template <Reading How>
__device__ __forceinline__ auto readerOf(const PanoramaToCube& kernel, const texel::Source<DeviceStorage>& source,
                                         int face)
{
    if constexpr (How == Reading::Any) {
        return kernel.reader(source, face);
    } else {
        const auto stored = [&storage = source.storage](int x, int y) {
            if constexpr (How == Reading::StoredInSurface)
                return texel::bitCast<texel::Float4>(surf2Dread<float4>(
                    storage.surface, (x + storage.corner.x) * static_cast<int>(sizeof(float4)), y + storage.corner.y));
            else
                return texel::bitCast<texel::Float4>(
                    __ldg(reinterpret_cast<const float4*>(storage.linear.planes[0].at(0, y, 0)) + x));
        };
        return kernel.plainReader(stored, face);
    }
}

/// Where the corners of a tile's texels lie on the map. Faces that are not polar use only the first row of `columns`.
struct Corners {
    float columns[kTileHeight + 1][kTileWidth + 1];
    float rows[kTileHeight + 1][kTileWidth + 1];
};

/// The texels of a tile that are not outlined. The block computes their corners once.
template <Reading How, bool IsPolar>
__device__ __forceinline__ void filterTile(const PanoramaToCube& kernel, const texel::Source<DeviceStorage>& source,
                                           const DeviceStorage& target, texel::Int3 tile, int endRow, Corners& corners,
                                           std::uint32_t& clamped)
{
    for (int i = threadIdx.y * kWarp + threadIdx.x; i < (kTileHeight + 1) * (kTileWidth + 1); i += kWarp * kWarps) {
        const int x = i % (kTileWidth + 1);
        const int y = i / (kTileWidth + 1);
        const texel::Float3 direction = kernel.towardsCorner({tile.x + x, tile.y + y, tile.z});
        corners.rows[y][x] = kernel.rowOf(direction);
        if (IsPolar || y == 0)
            corners.columns[y][x] = kernel.columnOf(direction);
    }
    __syncthreads();

    const auto corner = [&](int x, int y) {
        return texel::GridPoint{corners.columns[IsPolar ? y : 0][x], corners.rows[y][x]};
    };
    const auto read = readerOf<How>(kernel, source, tile.z);
    const int x = threadIdx.x;
#pragma unroll 1
    for (int y = threadIdx.y; y < kTileHeight; y += kWarps) {
        const texel::Int3 at{tile.x + x, tile.y + y, tile.z};
        if (at.x < kernel.side && at.y < endRow && !kernel.isOutlined(at)) {
            const texel::AreaSum sum = kernel.sumWithin(
                quadOf(corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)), at, read);
            target.store(0, at.x, at.y, at.z, kernel.finish(sum, clamped));
        }
    }
}

/// By a whole warp, with a part for each thread.
template <Reading How>
__device__ __forceinline__ void filterOutlined(const PanoramaToCube& kernel, const texel::Source<DeviceStorage>& source,
                                               const DeviceStorage& target, texel::Int3 at, std::uint32_t& clamped)
{
    const texel::AreaSum own = kernel.sumOfPart(kernel.outlineOf(at), threadIdx.x, readerOf<How>(kernel, source, at.z));
    texel::AreaSum sum;
#pragma unroll 1
    for (int part = 0; part < kWarp; ++part) {
        const auto of = [&](float value) { return __shfl_sync(~0U, value, part); };
        const auto allOf = [&](texel::Float4 v) { return texel::Float4{{of(v[0]), of(v[1]), of(v[2]), of(v[3])}}; };
        sum.add({allOf(own.light), of(own.area), allOf(own.latest)});
    }
    if (threadIdx.x == 0)
        target.store(0, at.x, at.y, at.z, kernel.finish(sum, clamped));
}

/// A rectangle of texels or tiles on each of `faces` faces, from `firstFace` on and round again.
struct Patches {
    int width, height, firstFace, faces;
    int left, top, bottom; ///< In texels.

    TB_HD int count() const { return width * height * faces; }
    TB_HD texel::Int3 at(int index) const
    {
        return {index % width, index / width % height, (firstFace + index / width / height) % texel::kCubeFaces};
    }
};

/// Outlined texels wait long and compute little. Their blocks are spread over the first half, between those of tiles.
template <Reading How>
__global__ void __launch_bounds__(kWarp* kWarps, kBlocksTogether)
    filterFaces(const TB_GRID_CONSTANT PanoramaToCube kernel,
                const TB_GRID_CONSTANT texel::Source<DeviceStorage> source, const TB_GRID_CONSTANT DeviceStorage target,
                Patches outlined, Patches tiles, unsigned long long* clampedTotal)
{
    std::uint32_t clamped = 0;
    const int block = blockIdx.x;
    const int outlinedBlocks = static_cast<int>(gridDim.x) - tiles.count();
    const int spacing = tiles.count() / max(2 * outlinedBlocks, 1) + 1;
    if (block % spacing != 0 || block / spacing >= outlinedBlocks) {
        const texel::Int3 tile = tiles.at(block - min(block / spacing + 1, outlinedBlocks));
        const texel::Int3 first{tile.x * kTileWidth, tiles.top + tile.y * kTileHeight, tile.z};
        __shared__ Corners corners;
        if (PanoramaToCube::isPolar(tile.z))
            filterTile<How, true>(kernel, source, target, first, tiles.bottom, corners, clamped);
        else
            filterTile<How, false>(kernel, source, target, first, tiles.bottom, corners, clamped);
    } else if (const int index = block / spacing * kWarps + threadIdx.y; index < outlined.count()) {
        const texel::Int3 at = outlined.at(index);
        filterOutlined<How>(kernel, source, target, {outlined.left + at.x, outlined.top + at.y, at.z}, clamped);
    }
    countClamped(clamped, clampedTotal);
}

template <Reading How>
void launchWith(const PanoramaToCube& kernel, const KernelCall& call)
{
    constexpr int kCeiling = 2;
    const int top = call.first.y;
    const int bottom = top + call.elements.y;
    const int faces = call.elements.z;
    // The polar faces come first, since their tiles take longest.
    const int firstFace = faces == texel::kCubeFaces ? kCeiling : call.first.z;
    const bool outlinesAll = kernel.outlineMargin(0) == 0;
    const int margin = kernel.outlineMargin(kCeiling);
    const int firstPolar = std::max(call.first.z, kCeiling);
    const int polarFaces = std::max(std::min(call.first.z + faces, kCeiling + 2) - firstPolar, 0);
    const int firstOutlined = std::max(top, margin);
    const Patches outlined{kernel.side - 2 * margin,
                           std::max(std::min(bottom, kernel.side - margin) - firstOutlined, 0),
                           outlinesAll ? firstFace : firstPolar,
                           outlinesAll ? faces : polarFaces,
                           margin,
                           firstOutlined,
                           bottom};
    const Patches tiles{(kernel.side + kTileWidth - 1) / kTileWidth,
                        (call.elements.y + kTileHeight - 1) / kTileHeight,
                        firstFace,
                        outlinesAll ? 0 : faces,
                        0,
                        top,
                        bottom};
    filterFaces<How><<<(outlined.count() + kWarps - 1) / kWarps + tiles.count(), dim3(kWarp, kWarps)>>>(
        kernel, sourceOver(call.source), DeviceStorage(call.target), outlined, tiles, call.clamped);
}

} // namespace

void launchOne(const PanoramaToCube& kernel, const KernelCall& call)
{
    const DeviceRegion& source = call.source;
    const bool asStored = kernel.readsAsStored(source.format.encoding, source.linear.planes[0].elementBytes);
    if (asStored && source.surface == 0)
        launchWith<Reading::StoredInMemory>(kernel, call);
    else if (asStored && source.shape == texel::Shape::TwoD)
        launchWith<Reading::StoredInSurface>(kernel, call);
    else
        launchWith<Reading::Any>(kernel, call);
}

} // namespace tb::cuda
