// The part of PixelWork that decodes and encodes block and YUV formats.

#include "pixels/PixelWork.h"

#include "base/Checked.h"

namespace tb {
namespace {

texel::Kernel encoderFor(Format format, const Tags& tags, bool keepsUnchanged)
{
    using enum texel::BlockFamily;
    switch (const Encoding encoding = format.encoding()) {
    case Encoding::Yuv: return texel::EncodeYuv{tags.yuvColor(), format.row().yuv, keepsUnchanged};
    case Encoding::Bc7: return texel::EncodeBlocks<Bc7>{encoding, keepsUnchanged};
    case Encoding::Bc6h:
    case Encoding::Bc6hSigned: return texel::EncodeBlocks<Bc6h>{encoding, keepsUnchanged};
    default: return texel::EncodeBlocks<Bc1To5>{encoding, keepsUnchanged};
    }
}

} // namespace

Result<PixelWork::OwnedRegion> PixelWork::decode(const ArrayRegion& source, Format format, texel::YuvColor color)
{
    const Region blocks = alignedToBlocks(source.array->descriptor(), source.region);
    const ArrayPtr decoded = TB_TRY(temporary(format, blocks.size));
    TB_TRY(runByImages(texel::Decode{color, format.encoding() == Encoding::F32}, {source.array, blocks},
                       wholeLevel(*decoded)));
    return OwnedRegion{matchingPiece(wholeLevel(*decoded), blocks, source.region), decoded};
}

Result<PixelWork::OwnedRegion> PixelWork::plain(const ArrayRegion& source, const Tags& tags)
{
    if (source.array->format().isPlain())
        return OwnedRegion{source, nullptr};
    return decode(source, source.array->format().decoded(), tags.yuvColor());
}

Result<PixelWork::OwnedRegion> PixelWork::yuvSamples(const ArrayRegion& source)
{
    return decode(source, {Encoding::Unorm16, 4}, {.asSamples = true});
}

Result<void> PixelWork::moveYuv(const ArrayRegion& source, const ArrayRegion& target, texel::Orientation orientation)
{
    const OwnedRegion samples = TB_TRY(yuvSamples(source));
    const ArrayPtr turned = TB_TRY(temporary(samples.owner->format(), target.region.size));
    TB_TRY(transform(samples.part, wholeLevel(*turned), {}, orientation));
    return runByImages(texel::EncodeYuv{{.asSamples = true}, target.array->format().row().yuv, false},
                       wholeLevel(*turned), target);
}

Result<void> PixelWork::modify(const ArrayRegion& target, const Tags& tags, const PlainChange& change)
{
    const OwnedRegion texels = TB_TRY(plain(target, tags));
    TB_TRY(change(texels.part));
    if (!texels.owner)
        return {};
    return encode(wholeLevel(*texels.owner), {target.array, alignedToBlocks(target.array->descriptor(), target.region)},
                  tags, true);
}

Result<void> PixelWork::encode(const ArrayRegion& source, const ArrayRegion& target, const Tags& tags,
                               bool keepsUnchanged)
{
    const Format format = target.array->format();
    if (const Format wide(Encoding::Unorm16, 4); format.isYuv() && source.array->format() != wide) {
        const ArrayPtr widened = TB_TRY(temporary(wide, source.region.size));
        TB_TRY(transform(source, wholeLevel(*widened), {}));
        return encode(wholeLevel(*widened), target, tags, keepsUnchanged);
    }
    // Encoding is slow, so its pieces are small: a fraction of a second each.
    const size_t pieceBytes = m_device.info().computesOnHost() ? 128 * kKiB : 32 * kMiB;
    const size_t allBytes = packedBytes(format, target.region.size);
    for (const Slab& slab : splitIntoSlabs(format, target.region, pieceBytes)) {
        const ArrayRegion piece{target.array, slab.region};
        const ArrayRegion texels = matchingPiece(source, target.region, slab.region);
        TB_TRY(run(encoderFor(format, tags, keepsUnchanged), texels, piece, keepsUnchanged ? piece : ArrayRegion{}));
        if (m_compression && format.isBlockCompressed() && target.region.level == 0) {
            constexpr size_t kDecodedAndErrorBytes = 24;
            for (const Region& part : piecesOf(piece, kDecodedAndErrorBytes))
                TB_TRY(addCompressionError(matchingPiece(source, target.region, part), {target.array, part}, tags));
        }
        const double share = static_cast<double>(slab.offset + slab.bytes) / static_cast<double>(allBytes);
        if (allBytes > pieceBytes || m_piece.second > 1)
            TB_TRY(m_progress.advance(m_piece.first + share, m_piece.second));
    }
    return {};
}

void PixelWork::measureCompression()
{
    m_compression = CompressionError{};
}

Result<void> PixelWork::addCompressionError(const ArrayRegion& original, const ArrayRegion& blocks, const Tags& tags)
{
    const Format format = original.array->format();
    const Extent size = original.region.size;
    const OwnedRegion decoded = TB_TRY(plain(blocks, tags));
    const ArrayPtr errors = TB_TRY(temporary({Encoding::F32, format.channels()}, size));
    TB_TRY(run(texel::Difference{}, original, wholeLevel(*errors), decoded.part));
    const texel::RawStatistics ofErrors = TB_TRY(m_device.gatherStatistics(wholeLevel(*errors)));
    const texel::RawStatistics ofValues =
        TB_TRY(texel::isFloat(format.encoding()) ? m_device.gatherStatistics(original) : texel::RawStatistics{});
    m_compression->leavesOutMips = blocks.array->descriptor().levelCount() > 1;
    m_compression->alphaSumOfSquares += ofErrors.sums[3].sumOfSquares;
    for (int c = 0; c < std::min(format.channels(), 3); ++c) {
        m_compression->sumOfSquares += ofErrors.sums[c].sumOfSquares;
        m_compression->values += static_cast<double>(size.width * size.height * size.depth);
        m_compression->peak = std::max(m_compression->peak, ofValues.sums[c].highest);
    }
    return {};
}

} // namespace tb
