#include "app/agent/Watched.h"

#include "model/Layout.h"

namespace tb::agent {
namespace {

size_t startOfTensorAt(const Buffer& pool, size_t offset, bool isView)
{
    // No framework places a tensor more finely.
    constexpr size_t kAlignment = 256;
    const bool mayBeginTensor = offset % kAlignment == 0 && !isView;
    const auto around = mayBeginTensor ? std::nullopt : pool.tensorAround(offset);
    return around ? around->first : offset;
}

} // namespace

std::optional<std::pair<size_t, size_t>> Buffer::tensorAround(size_t offset) const
{
    for (auto before = std::make_reverse_iterator(contents.upper_bound(offset)); before != contents.rend(); ++before) {
        if (before->second.end > offset)
            return std::pair(before->first, before->second.end);
    }
    return std::nullopt;
}

CaptureRecord Span::record() const
{
    return buffer != nullptr ? CaptureRecord{{"buffer", buffer->id}, {"offset", begin}}
                             : CaptureRecord{{"resource", array->id}};
}

Span spanOf(Buffer& buffer, size_t offset, bool isView)
{
    // JAX takes most of the GPU in one allocation.
    constexpr size_t kLongestInPool = 512 * kMiB;
    if (!buffer.isPool)
        return {.buffer = &buffer, .end = buffer.bytes, .type = buffer.declaredType};
    offset = startOfTensorAt(buffer, offset, isView);
    const bool isOneTensor = offset == 0 && buffer.bytes <= 4 * kLongestInPool;
    return {.buffer = &buffer,
            .begin = offset,
            .end = isOneTensor ? buffer.bytes : std::min(buffer.bytes, offset + kLongestInPool)};
}

Span spanOf(TrackedArray& array)
{
    using enum texel::ElementType;
    const Encoding encoding = array.descriptor.format.encoding();
    return {.array = &array,
            .end = arrayBytes(array.descriptor),
            .type = encoding == Encoding::F32   ? F32
                    : encoding == Encoding::F16 ? F16
                                                : U8};
}

} // namespace tb::agent
