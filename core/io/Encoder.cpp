#include "io/Encoder.h"

namespace tb {

bool holdsNumbers(Format plain, const Tags& tags)
{
    if (tags.content == Content::Labels)
        return !texel::isNormalized(plain.encoding());
    return texel::isInteger(plain.encoding()) && !tags.isColor() && tags.content != Content::Normal;
}

Tags asSrgb(Tags tags)
{
    tags.primaries = kSrgbPrimaries;
    return tags.isColor() ? withTransfer(std::move(tags), {ColorSpace::Srgb}) : tags;
}

Tags withAlpha(Tags tags, Alpha alpha)
{
    if (tags.isColor() && tags.alpha != Alpha::Unknown)
        tags.alpha = alpha;
    return tags;
}

Result<void> encodeSlabs(const TexelSource& source, const Region& region,
                         const std::function<Result<void>(const Slab&, MutableBytes)>& consume)
{
    const std::vector<Slab> slabs = splitIntoSlabs(source.descriptor.format, region, kStreamSlabBytes);
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
    for (const Slab& slab : slabs) {
        const MutableBytes bytes = buffer.bytes().first(slab.bytes);
        TB_TRY(source.read(slab.region, bytes));
        TB_TRY(consume(slab, bytes));
    }
    return {};
}

Result<void> copyToFile(const TexelSource& source, const Region& region, OutputFile& file)
{
    return encodeSlabs(source, region, [&](const Slab& slab, Bytes bytes) -> Result<void> {
        TB_TRY(file.write(bytes));
        // The disk takes each slab while the next is read back, and little is left that cannot be cancelled.
        return slab.bytes >= kMiB ? file.flush() : Result<void>();
    });
}

Result<void> encodeRows(const TexelSource& source, const std::function<Result<void>(MutableBytes)>& consume)
{
    const size_t rowBytes = packedBytes(source.descriptor.format, {source.descriptor.width, 1, 1});
    return encodeSlabs(source, wholeLevel(source.descriptor), [&](const Slab&, MutableBytes bytes) -> Result<void> {
        for (size_t offset = 0; offset < bytes.size(); offset += rowBytes)
            TB_TRY(consume(bytes.subspan(offset, rowBytes)));
        return {};
    });
}

} // namespace tb
