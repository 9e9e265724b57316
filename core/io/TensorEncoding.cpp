#include "io/TensorEncoding.h"

#include "base/Parallel.h"
#include "io/BufferLayout.h"

namespace tb {

Result<void> writeElements(const Tensor& tensor, const std::function<Result<void>(Bytes)>& write, Progress& progress)
{
    const size_t total = tensor.info().bytes();
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(std::min(total, kStreamSlabBytes)));
    for (size_t start = 0; start < total; start += kStreamSlabBytes) {
        TB_TRY(progress.advance(static_cast<double>(start), static_cast<double>(total)));
        const MutableBytes slab = buffer.bytes().first(std::min(kStreamSlabBytes, total - start));
        TB_TRY(tryInParallel(divideRoundingUp(slab.size(), kMiB), 1, [&](size_t begin, size_t end) {
            return tensor.read(start + begin * kMiB,
                               slab.subspan(begin * kMiB, std::min(end * kMiB, slab.size()) - begin * kMiB));
        }));
        TB_TRY(write(slab));
    }
    return {};
}

Result<FileStorage> storeAsTensor(const Descriptor& descriptor, const Tags& tags)
{
    // Tensors have no packed type, so the 10-bit codes go into 16-bit integers.
    const Format format = descriptor.format;
    return FileStorage{format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::U16, 4) : format.decoded(), tags};
}

Result<void> encodeAsTensor(OutputFile& file, const TexelSource& source, EncodeTensors encode)
{
    // Only this thread may read the array, and several read a tensor.
    const TensorInfo info = layoutOfLevel(source.descriptor, 0)->info();
    HostBuffer elements = TB_TRY(HostBuffer::allocate(info.bytes()));
    for (const Slab& slab : splitIntoSlabs(source.descriptor.format, wholeLevel(source.descriptor), kStreamSlabBytes))
        TB_TRY(source.read(slab.region, elements.bytes().subspan(slab.offset, slab.bytes)));
    Progress unseen;
    return encode(file, fileOfTensor({info, std::move(elements)}), unseen);
}

} // namespace tb
