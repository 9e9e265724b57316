#include "ui/state/SubBuffer.h"

#include <algorithm>

namespace tb::ui {

SubBuffer::SubBuffer(OpenArray& array, const ArrayPtr& buffer, size_t offset)
    : QObject(&array), m_array(array.texture().array), m_buffer(buffer.get()), m_offset(offset)
{
}

std::pair<const Array*, size_t> SubBuffer::placeOf(const OpenArray& owner, const ArrayPtr& array)
{
    if (const auto* part = owner.findChild<SubBuffer*>(); part != nullptr && part->m_array.lock() == array)
        return {part->m_buffer, part->m_offset};
    return {array.get(), 0};
}

bool SubBuffer::writesThrough(const OpenArray& writer, const ArrayPtr& array, const Regions& written,
                              const OpenArray& other)
{
    const std::pair own = placeOf(writer, array);
    const std::pair others = placeOf(other, other.texture().array);
    return own.first == others.first && std::ranges::any_of(written, [&](const Region& region) {
               const size_t first = own.second + packedBytes(array->format(), {region.x, 1, 1});
               return first < others.second + arrayBytes(other.descriptor()) &&
                      others.second < first + packedBytes(array->format(), region.size);
           });
}

} // namespace tb::ui
