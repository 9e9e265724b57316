#include "io/Decoder.h"

#include <algorithm>

namespace tb {

ReadAt readingPlain(const InputFile& file)
{
    return [&file](size_t offset, MutableBytes bytes) { return file.read(offset, bytes); };
}

bool TexelSink::wantsAnyOf(const Region& region) const
{
    for (size_t image = 0; image < region.size.depth; ++image) {
        if (wants(region.level, region.z + image))
            return true;
    }
    return false;
}

Descriptor imageDescriptor(size_t width, size_t height, Format format)
{
    return Descriptor::of(Shape::TwoD, {width, height, 1}, 1, format);
}

Result<void> checkContainerDescriptor(const Descriptor& descriptor)
{
    const Extent size = descriptor.levelExtent(0);
    if (descriptor.width == 0)
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");
    const bool isOneRow = size.height == 1 && size.depth == 1 && size.width <= kLongestFileRow;
    if ((!isOneRow && std::max({size.width, size.height, size.depth}) > kLargestFileExtent) ||
        arrayBytes(descriptor) > kLargestFileArrayBytes) {
        return fail(ErrorKind::UnsupportedFile,
                    "It claims {}x{}x{} texels ({}). Texelbench reads up to {} along an axis and {} in all.",
                    size.width, size.height, size.depth, formatBytes(arrayBytes(descriptor)), kLargestFileExtent,
                    formatBytes(kLargestFileArrayBytes));
    }
    if (descriptor.mipLevels > descriptor.fullMipCount()) {
        return fail(ErrorKind::DamagedFile, "The header gives {} mip levels, and {}x{} has room for {}.",
                    descriptor.mipLevels, size.width, size.height, descriptor.fullMipCount());
    }
    if (descriptor.format.isYuv() && (size.width % 2 != 0 || size.height % 2 != 0 || descriptor.mipLevels > 1)) {
        return fail(ErrorKind::UnsupportedFile,
                    "It is {} of {}x{} with {}. CUDA's YUV arrays have even sizes and no mip chain.",
                    descriptor.format.name(), size.width, size.height, counted(descriptor.levelCount(), "mip level"));
    }
    return {};
}

Result<void> checkPlausibleSize(const InputFile& file, Extent claimed, size_t units, size_t mostPerByte)
{
    if (units <= checkedProduct(file.size(), mostPerByte))
        return {};
    return fail(ErrorKind::DamagedFile,
                "The header claims {}x{} texels, which a file of {} cannot hold: it is truncated or damaged. Copy or "
                "export it again.",
                claimed.width, claimed.height, formatBytes(file.size()));
}

Result<void> decodeSlabs(const TexelSink& sink, Format format, const Region& region,
                         const std::function<Result<void>(const Slab&, MutableBytes)>& fill)
{
    const std::vector<Slab> slabs = splitIntoSlabs(format, region, kStreamSlabBytes);
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
    for (const Slab& slab : slabs) {
        if (!sink.wantsAnyOf(slab.region))
            continue;
        const MutableBytes bytes = buffer.bytes().first(slab.bytes);
        TB_TRY(fill(slab, bytes));
        TB_TRY(sink.write(slab.region, bytes));
    }
    return {};
}

Result<void> decodeRows(const TexelSink& sink, const Descriptor& descriptor, RowOrder order,
                        const std::function<Result<void>(MutableBytes)>& fillRow)
{
    const bool flipped = order == RowOrder::BottomUp;
    const TexelSink inOrder{[&](Region region, Bytes bytes) {
        if (flipped)
            region.y = descriptor.height - region.y - region.size.height;
        return sink.write(region, bytes);
    }};
    return decodeSlabs(inOrder, descriptor.format, wholeLevel(descriptor),
                       [&](const Slab& slab, MutableBytes bytes) -> Result<void> {
                           const size_t rows = slab.region.size.height;
                           const size_t rowBytes = bytes.size() / rows;
                           for (size_t row = 0; row < rows; ++row)
                               TB_TRY(fillRow(bytes.subspan((flipped ? rows - 1 - row : row) * rowBytes, rowBytes)));
                           return {};
                       });
}

} // namespace tb
