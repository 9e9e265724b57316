#pragma once

#include "base/Text.h"
#include "device/Device.h"
#include "pixels/ValueHandling.h"
#include "texel/kernels/Kernel.h"

namespace tb {

/// A region's texels in host memory and in memory order, each as four floats.
struct HostTexels {
    HostBuffer memory;

    std::span<texel::Float4> values() const
    {
        return {reinterpret_cast<texel::Float4*>(memory.data()), memory.size() / sizeof(texel::Float4)};
    }
};

/// Fails for a format whose codes HostTexels would round.
Result<void> checkFitsFloats(Format format);

/// Pixel operations on a device, for every format. Each splits into kernels, with temporary arrays where it needs
/// them, and stops when the progress is cancelled. Borrows both for one job.
class PixelWork {
public:
    PixelWork(Device& device, Progress& progress) : m_device(device), m_progress(progress) {}

    Device& device() const { return m_device; }
    Progress& progress() const { return m_progress; }

    /// A zeroed array of whatever shape holds `size`, with the surface flag where that is legal. It is
    /// slow where the device has no room for it, so work in pieces where you can.
    Result<ArrayPtr> temporary(Format format, Extent size);

    /// What a piece's temporary arrays may hold, out of `wanted`: a share of the memory that the device has free.
    size_t roomFor(size_t wanted) const;
    /// Cuts a region between its blocks, so that temporaries of `bytesPerTexel` have room for each piece.
    std::vector<Region> piecesOf(const ArrayRegion& part, size_t bytesPerTexel) const;

    /// Turns and flips `source`, scales it to the size of `target`, and converts it. The two must not overlap.
    Result<void> transform(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                           texel::Orientation orientation = {});
    /// Between regions of any sizes and formats that have equally many packed bytes. It goes through the host.
    Result<void> copyInMemoryOrder(const ArrayRegion& source, const ArrayRegion& target);
    /// `faces` are six whole images.
    Result<void> panoramaToCube(const ArrayRegion& panorama, const ArrayRegion& faces, const ValueHandling& values,
                                texel::Equirect equirect);
    Result<void> cubeToPanorama(const ArrayRegion& faces, const ArrayRegion& panorama, const ValueHandling& values,
                                texel::Equirect equirect);
    /// Each side is six whole images, or one that is an octahedral map.
    Result<void> reproject(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                           const texel::Rotation& toSource);
    /// The cosine-weighted mean of one cube's light, into six faces of its format. Fails for light that is not finite.
    Result<void> irradiance(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags);
    /// Builds the levels from `firstLevel` on, each from the one before. Where the tags have a recipe, it takes the
    /// place of `recipe`, and makes every level but the finest.
    Result<void> generateMips(Array& array, const Tags& tags, size_t firstLevel = 1, const MipRecipe& recipe = {});
    /// Makes every level but the finest of one layer, cube or volume by the recipe that the tags must have.
    Result<void> remakeMips(Array& array, size_t group, const Tags& tags);
    /// Builds a part of a level with the box filter. `source` is all that it overlaps in the level before.
    Result<void> shrinkPart(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                            const texel::Resample::Stroke& stroke);
    /// The filter that gives exactly the array's coarser levels, if one does. Others were made by hand, or elsewhere.
    Result<std::optional<MipFilter>> findMipFilter(Array& array, const Tags& tags);

    using PlainChange = std::function<Result<void>(const ArrayRegion&)>;
    /// Lets `change` work on any region as plain texels. For a block or YUV format they are a decoded copy, of which
    /// only the blocks that it changed are encoded again.
    Result<void> modify(const ArrayRegion& target, const Tags& tags, const PlainChange& change);

    /// A region with the array that holds it, where that is a temporary one.
    struct OwnedRegion {
        ArrayRegion part;
        ArrayPtr owner;
    };
    /// Any region as plain texels: itself, or a decoded copy.
    Result<OwnedRegion> plain(const ArrayRegion& source, const Tags& tags);

    /// A YUV region as unorm16x4 that holds Y, U, V and alpha, which unlike its colors lose nothing.
    Result<OwnedRegion> yuvSamples(const ArrayRegion& source);

    /// The codes of any region's decoded format, or what `light` makes of them.
    Result<HostTexels> readFloats(const ArrayRegion& source, const Tags& tags, const texel::Light& light = {});
    /// Rounds codes into a plain region.
    Result<void> writeFloats(const HostTexels& codes, const ArrayRegion& target);

    /// For kernels that treat each image, or each group of them, on its own.
    Result<void> runByImages(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                             size_t imagesTogether = 1);
    /// Runs a kernel that reads nothing, or only the texel that it writes, in pieces that can be cancelled.
    Result<void> runInPlace(const ArrayRegion& target,
                            const std::function<texel::Kernel(const Region& piece)>& kernelFor);

    /// From now on, measures what block compression loses, for noteLosses().
    void measureCompression();

    size_t clamped() const { return m_clamped; }
    /// Adds notes on the values that did not fit `format`, and on the measured compression, since the last call.
    void noteLosses(Format format, Notes& notes);

private:
    using PlainStep =
        std::function<Result<void>(const ArrayRegion&, const ArrayRegion&, const texel::Conversion&, texel::Light)>;
    /// Which of two regions cut through no block.
    struct Alignment {
        bool source, target;
    };

    static texel::Resample::Mode resampleMode(Format format, const Tags& tags);
    /// `aligned` is of the whole job, so that the result does not depend on where it is cut.
    Result<void> transformPiece(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                texel::Orientation orientation, Alignment aligned);
    /// Runs `step`, which knows only plain formats, between regions of any. With `cutsBlocks`, the target is a piece of
    /// one that cuts through blocks.
    Result<void> betweenPlain(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                              const PlainStep& step, bool cutsBlocks = false);
    Result<void> run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                     const ArrayRegion& second = {});
    /// Into a temporary array of `format`, which holds the whole blocks around the source.
    Result<OwnedRegion> decode(const ArrayRegion& source, Format format, texel::YuvColor color);
    /// From a format's decoded one. The target cuts through no block.
    Result<void> encode(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags, bool keepsUnchanged);
    /// Between YUV regions of one size, without the way through RGB. The target cuts through no block.
    Result<void> moveYuv(const ArrayRegion& source, const ArrayRegion& target, texel::Orientation orientation);
    Result<void> addCompressionError(const ArrayRegion& original, const ArrayRegion& blocks, const Tags& tags);
    /// Between plain regions, with the box filter.
    Result<void> scale(const ArrayRegion& source, const ArrayRegion& target, const texel::Conversion& conversion,
                       const texel::Light& light);
    /// Between plain regions.
    Result<void> filterPanorama(const ArrayRegion& panorama, const ArrayRegion& faces,
                                const texel::Conversion& conversion, const texel::Light& light,
                                texel::Equirect equirect);
    Result<void> shrinkToMip(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                             const MipRecipe& recipe);
    /// Builds the levels from `firstLevel` on, as far as each is exactly half of the one before. Returns the next.
    Result<size_t> halveLevels(Array& array, const Tags& tags, size_t firstLevel);
    /// With the box or Kaiser filter.
    Result<void> filterLevels(Array& array, const Tags& tags, size_t firstLevel, const MipRecipe& recipe);

    /// See texel/kernels/LightTree.h.
    struct LightTree {
        ArrayPtr patches;
        float meanBrightness;
    };
    Result<LightTree> buildLightTree(const ArrayRegion& faces, const Tags& tags);
    Result<void> filterLight(const LightTree& tree, const ArrayRegion& faces, const Tags& tags, double roughness,
                             size_t samples);
    Result<void> prefilter(Array& array, size_t cube, const Tags& tags, size_t samples);

    struct CompressionError {
        double sumOfSquares = 0;
        double alphaSumOfSquares = 0;
        double values = 0;
        double peak = 1;
        bool leavesOutMips = false;
    };

    Device& m_device;
    Progress& m_progress;
    size_t m_clamped = 0;
    std::pair<double, double> m_piece{0, 1}; ///< The place of the piece at work among the job's, and their number.
    std::optional<CompressionError> m_compression;
};

/// The part of `whole` that corresponds to `piece` of another region of its size, `of`.
ArrayRegion matchingPiece(const ArrayRegion& whole, const Region& of, const Region& piece);

/// Where a region of an array's flipped images lies in those that are stored. The orientation is not transposed.
Region unflipped(const Descriptor& descriptor, const Region& region, texel::Orientation flips);

/// The size of an image after it has been turned and flipped.
Extent orientedSize(Extent size, texel::Orientation orientation);

} // namespace tb
