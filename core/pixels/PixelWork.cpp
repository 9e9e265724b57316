#include "pixels/PixelWork.h"

#include "base/Checked.h"
#include "device/Pieces.h"
#include "model/Validation.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

bool isWholeBlocks(const ArrayRegion& part)
{
    return alignedToBlocks(part.array->descriptor(), part.region) == part.region;
}

} // namespace

texel::Resample::Mode PixelWork::resampleMode(Format format, const Tags& tags)
{
    using enum texel::Resample::Mode;
    if (tags.content == Content::Labels)
        return Nearest;
    const bool isWide = format.encoding() == Encoding::U32 || format.encoding() == Encoding::I32;
    return isWide && lightOf(format, tags).isIdentity() ? BlendIntegers : Blend;
}

Region unflipped(const Descriptor& descriptor, const Region& region, texel::Orientation flips)
{
    return sourceOfPiece(flips, descriptor.levelExtent(region.level), region);
}

Extent orientedSize(Extent size, texel::Orientation orientation)
{
    return orientation.transposed ? Extent{size.height, size.width, size.depth} : size;
}

ArrayRegion matchingPiece(const ArrayRegion& whole, const Region& of, const Region& piece)
{
    const Region& r = whole.region;
    return {whole.array, {r.level, r.x + piece.x - of.x, r.y + piece.y - of.y, r.z + piece.z - of.z, piece.size}};
}

Result<ArrayPtr> PixelWork::temporary(Format format, Extent size)
{
    Descriptor descriptor =
        Descriptor::of(size.depth == 1 ? Shape::TwoD : Shape::TwoDLayered, size, size.depth, format);
    if (size.depth > 1 && !validate(descriptor, m_device.limits()).isValid())
        descriptor = Descriptor::of(Shape::ThreeD, size, 1, format);
    else if (size.height == 1 && !validate(descriptor, m_device.limits()).isValid())
        descriptor = Descriptor::of(Shape::Linear, size, 1, format);
    return m_device.createTemporary(withSurfaceWhereLegal(descriptor, m_device.limits()));
}

size_t PixelWork::roomFor(size_t wanted) const
{
    // Asking the device costs more than a small job does.
    constexpr size_t kAlwaysTried = 4 * kMiB;
    if (wanted <= kAlwaysTried)
        return wanted;
    // A step may need several such arrays at once, and scratch memory beside them.
    return std::clamp(m_device.memory().value_or(MemoryUse{}).free / 8, kAlwaysTried, wanted);
}

std::vector<Region> PixelWork::piecesOf(const ArrayRegion& part, size_t bytesPerTexel) const
{
    const auto bytesOf = [&](const Region& piece) {
        return piece.size.width * piece.size.height * piece.size.depth * bytesPerTexel;
    };
    const Region& whole = part.region;
    const size_t room = roomFor(std::min(bytesOf(whole), kGiB));
    if (bytesOf(whole) <= room)
        return {whole};
    Region blocks = whole;
    blocks.y -= whole.y % part.array->format().blockSide();
    blocks.size.height += whole.y - blocks.y;
    std::vector<Region> pieces = cutIntoPieces(blocks, [&](const Region& piece) { return bytesOf(piece) <= room; });
    for (Region& piece : pieces) {
        const size_t top = std::max(piece.y, whole.y);
        piece.size.height -= top - std::exchange(piece.y, top);
    }
    return pieces;
}

Result<void> PixelWork::run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                            const ArrayRegion& second)
{
    m_clamped += TB_TRY(m_device.run(kernel, source, target, m_progress, second));
    return m_progress.advance(m_progress.fraction(), 1);
}

Result<void> PixelWork::runByImages(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                                    size_t imagesTogether)
{
    // Few enough that scratch memory stays small, and that waiting frames get their turn on the CPU device.
    const size_t budget = m_device.info().computesOnHost() ? 32 * kMiB : kGiB;
    const auto imageBytes = [](const ArrayRegion& part) {
        return packedLayout(part.array->format(), part.region.size).imageBytes;
    };
    const size_t step =
        std::max<size_t>(budget / std::max(imageBytes(source), imageBytes(target)) / imagesTogether, 1) *
        imagesTogether;
    const size_t images = target.region.size.depth;
    for (size_t first = 0; first < images; first += step) {
        const auto someImages = [&](ArrayRegion part) {
            part.region.z += first;
            part.region.size.depth = std::min(step, images - first);
            return part;
        };
        TB_TRY(run(kernel, someImages(source), someImages(target)));
    }
    return {};
}

Result<void> PixelWork::runInPlace(const ArrayRegion& target,
                                   const std::function<texel::Kernel(const Region&)>& kernelFor)
{
    for (const Slab& slab : splitIntoSlabs(target.array->format(), target.region,
                                           m_device.info().computesOnHost() ? 8 * kMiB : 256 * kMiB)) {
        const ArrayRegion piece{target.array, slab.region};
        TB_TRY(run(kernelFor(slab.region), piece, piece));
    }
    return {};
}

Result<void> PixelWork::betweenPlain(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                     const PlainStep& step, bool cutsBlocks)
{
    const Format to = target.array->format();
    // Codes of the decoded format would round the colors of YUV.
    const bool wantsFloats = source.array->format().isYuv() && !texel::isInteger(to.encoding()) &&
                             to.decoded().encoding() != source.array->format().decoded().encoding();
    const OwnedRegion input =
        TB_TRY(wantsFloats ? decode(source, {Encoding::F32, 4}, values.tags.yuvColor()) : plain(source, values.tags));
    const Format from = input.part.array->format();
    if (to.isPlain()) {
        return step(input.part, target, makeConversion(from, values.tags, to, values.targetTags(), values.options),
                    lightOf(from, values.options.keepValues ? withSeparateAlpha(values.tags) : values.tags));
    }

    // Integers have no other meaning as color than their share of the type's range.
    ValueHandling asColor = values;
    asColor.options.normalize = values.options.normalize || to.isYuv();
    const auto write = [&](const ArrayRegion& texels) { return betweenPlain(input.part, texels, asColor, step); };
    if (cutsBlocks || !isWholeBlocks(target))
        return modify(target, values.targetTags(), write);
    const ArrayPtr texels =
        TB_TRY(temporary(to.isYuv() ? Format(Encoding::Unorm16, 4) : to.decoded(), target.region.size));
    TB_TRY(write(wholeLevel(*texels)));
    return encode(wholeLevel(*texels), target, values.targetTags(), false);
}

Result<void> PixelWork::copyInMemoryOrder(const ArrayRegion& source, const ArrayRegion& target)
{
    const HostBuffer bytes = TB_TRY(HostBuffer::allocate(packedBytes(source.array->format(), source.region.size)));
    TB_TRY(m_device.readBack(source, bytes.bytes(), {.logged = false}));
    TB_TRY(m_device.upload(target, bytes.bytes(), {.logged = false}));
    return {};
}

Result<void> PixelWork::transform(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                  texel::Orientation orientation)
{
    // Plain texels need no temporary, and a scaled piece would need its neighbours.
    const bool arePlain = source.array->format().isPlain() && target.array->format().isPlain();
    const Alignment aligned{isWholeBlocks(source), isWholeBlocks(target)};
    if (arePlain || orientedSize(source.region.size, orientation) != target.region.size)
        return transformPiece(source, target, values, orientation, aligned);
    const auto decodedBytes = [](const ArrayRegion& part) { return part.array->format().decoded().plane(0).bytes; };
    const std::vector<Region> pieces = piecesOf(target, decodedBytes(source) + decodedBytes(target));
    const auto outer = m_piece;
    for (size_t index = 0; index < pieces.size(); ++index) {
        const auto count = static_cast<double>(pieces.size());
        m_piece = {outer.first * count + static_cast<double>(index), outer.second * count};
        const Region within = matchingPiece({}, target.region, pieces[index]).region;
        const Result<void> done =
            transformPiece(matchingPiece(source, {}, sourceOfPiece(orientation, target.region.size, within)),
                           {target.array, pieces[index]}, values, orientation, aligned);
        m_piece = outer;
        TB_TRY(done);
    }
    return {};
}

Result<void> PixelWork::transformPiece(const ArrayRegion& source, const ArrayRegion& target,
                                       const ValueHandling& values, texel::Orientation orientation, Alignment aligned)
{
    const Extent turnedSize = orientedSize(source.region.size, orientation);
    const Format own = source.array->format();
    const bool keepsValues =
        turnedSize == target.region.size && changesNoBit(own, values.tags, own, values.targetTags(), values.options);
    const bool changesNothing =
        keepsValues && source.array->format() == target.array->format() && orientation == texel::Orientation{};
    if (changesNothing && !source.array->format().isPlain() && aligned.source && aligned.target)
        return m_device.copy(source, target, {.logged = false});
    // In limited range, another bit depth is a shift of the samples.
    const FormatRow& fromRow = source.array->format().row();
    const FormatRow& toRow = target.array->format().row();
    if (fromRow.encoding == Encoding::Yuv && toRow.encoding == Encoding::Yuv && keepsValues &&
        (fromRow.yuv.bits == toRow.yuv.bits || values.tags.yuvRange == YuvRange::Limited) && aligned.target)
        return moveYuv(source, target, orientation);
    return betweenPlain(
        source, target, values,
        [&](ArrayRegion from, const ArrayRegion& to, const texel::Conversion& conversion,
            texel::Light light) -> Result<void> {
            if (turnedSize == to.region.size)
                return runByImages(texel::Remap{conversion, orientation}, from, to);
            ArrayPtr turned;
            if (orientation != texel::Orientation{}) {
                turned = TB_TRY(temporary(from.array->format(), turnedSize));
                TB_TRY(transform(from, wholeLevel(*turned), {}, orientation));
                from = wholeLevel(*turned);
            }
            if (const auto mode = resampleMode(from.array->format(), values.tags); mode != texel::Resample::Mode::Blend)
                return run(texel::Resample{conversion, light, mode, forKernels(turnedSize), forKernels(to.region.size)},
                           from, to);
            return scale(from, to, conversion, light);
        },
        !aligned.target);
}

Result<void> PixelWork::panoramaToCube(const ArrayRegion& panorama, const ArrayRegion& faces,
                                       const ValueHandling& values, texel::Equirect equirect)
{
    return betweenPlain(panorama, faces, values,
                        [&](const auto& from, const auto& to, const auto& conversion, auto light) {
                            if (values.tags.content == Content::Labels)
                                return run(texel::ProjectNearest{conversion, equirect, true}, from, to);
                            return filterPanorama(from, to, conversion, light, equirect);
                        });
}

Result<void> PixelWork::cubeToPanorama(const ArrayRegion& faces, const ArrayRegion& panorama,
                                       const ValueHandling& values, texel::Equirect equirect)
{
    return betweenPlain(faces, panorama, values,
                        [&](const auto& from, const auto& to, const auto& conversion, auto light) {
                            if (values.tags.content == Content::Labels)
                                return run(texel::ProjectNearest{conversion, equirect, false}, from, to);
                            return run(texel::CubeToPanorama{conversion, light, equirect}, from, to);
                        });
}

void PixelWork::noteLosses(Format format, Notes& notes)
{
    const size_t count = std::exchange(m_clamped, 0);
    if (count > 0)
        notes.push_back(clampingNote(count, format.name()));
    const CompressionError error = std::exchange(m_compression, std::nullopt).value_or(CompressionError{});
    if (error.values > 0 && error.sumOfSquares == 0)
        notes.push_back(fmt::format("Compressed to {} without {} at {} bits.", format.name(),
                                    count > 0 ? "further loss" : "loss of color",
                                    texel::isFloat(format.decoded().encoding()) ? 16 : 8));
    else if (error.values > 0)
        notes.push_back(fmt::format("Compressed to {}: PSNR {:.2f} dB over the color channels{}.", format.name(),
                                    10 * std::log10(error.peak * error.peak * error.values / error.sumOfSquares),
                                    error.leavesOutMips ? " of the finest level" : ""));
    if (error.alphaSumOfSquares > 0)
        notes.push_back(format.channels() < 4
                            ? "Alpha is dropped."
                            : fmt::format("Alpha has a PSNR of {:.2f} dB.",
                                          10 * std::log10(error.values / 3 / error.alphaSumOfSquares)));
}

} // namespace tb
