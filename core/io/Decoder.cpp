#include "io/Decoder.h"

namespace tb {

Descriptor imageDescriptor(size_t width, size_t height, Format format)
{
    return Descriptor::of(Shape::TwoD, {width, height, 1}, 1, format);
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
        bool wanted = false;
        for (size_t image = 0; image < slab.region.size.depth && !wanted; ++image)
            wanted = sink.wants(region.level, slab.region.z + image);
        if (!wanted)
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
