#include "tensor/TensorViews.h"

#include <algorithm>

namespace tb {

Tensor byteSwapped(const Tensor& tensor)
{
    const size_t size = elementBytes(scalarOf(tensor.info().type));
    return {tensor.info(), [=](size_t offset, MutableBytes bytes) -> Result<void> {
                TB_TRY(tensor.read(offset, bytes));
                for (size_t at = 0; at < bytes.size(); at += size)
                    std::ranges::reverse(bytes.subspan(at, size));
                return {};
            }};
}

Tensor converted(const Tensor& tensor, ElementType type, ComplexPart part)
{
    const ElementType from = tensor.info().type;
    if (from == type)
        return tensor;
    TensorInfo info = tensor.info();
    info.type = type;
    const size_t fromBytes = elementBytes(from);
    const size_t toBytes = elementBytes(type);
    const bool keepsBits = from == ElementType::BF16 && type == ElementType::F32;
    return {info, [=](size_t offset, MutableBytes bytes) -> Result<void> {
                const size_t count = bytes.size() / toBytes;
                const HostBuffer own = TB_TRY(HostBuffer::allocate(count * fromBytes));
                TB_TRY(tensor.read(offset / toBytes * fromBytes, own.bytes()));
                for (size_t index = 0; index < count && keepsBits; ++index) {
                    const std::uint32_t bits = texel::ElementView{ElementType::BF16}.shown(own.data() + 2 * index, 0);
                    std::memcpy(&bytes[4 * index], &bits, sizeof bits);
                }
                for (size_t index = 0; index < count && !keepsBits; ++index)
                    storeNumber(type, loadPart(scalarOf(from), own.data() + index * fromBytes, part),
                                &bytes[index * toBytes]);
                return {};
            }};
}

Tensor asPairs(const Tensor& tensor)
{
    TensorInfo info{scalarOf(tensor.info().type), tensor.info().shape};
    info.shape.push_back(2);
    // A tensor's own reader takes only whole elements.
    const size_t size = elementBytes(tensor.info().type);
    return {info, [=](size_t offset, MutableBytes bytes) -> Result<void> {
                if (offset % size == 0 && bytes.size() % size == 0)
                    return tensor.read(offset, bytes);
                std::vector<std::byte> whole(roundUp(offset % size + bytes.size(), size));
                TB_TRY(tensor.read(offset - offset % size, whole));
                std::memcpy(bytes.data(), &whole[offset % size], bytes.size());
                return {};
            }};
}

} // namespace tb
