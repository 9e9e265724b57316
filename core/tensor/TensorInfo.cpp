#include "tensor/TensorInfo.h"

#include "base/Checked.h"
#include "base/Text.h"

#include <algorithm>

namespace tb {

size_t TensorInfo::count() const
{
    size_t product = 1;
    for (const size_t length : shape)
        product = checkedProduct(product, length);
    return product;
}

size_t TensorInfo::bytes() const
{
    return checkedProduct(count(), elementBytes(type));
}

Index TensorInfo::strides() const
{
    Index strides(shape.size());
    for (size_t axis = shape.size(), stride = elementBytes(type); axis-- > 0; stride *= shape[axis])
        strides[axis] = stride;
    return strides;
}

Index TensorInfo::indexOf(size_t position) const
{
    Index index(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
        index[axis] = position % shape[axis];
    return index;
}

Block blockAt(const Index& shape, size_t position, size_t most)
{
    Block block{TensorInfo{{}, shape}.indexOf(position), Index(shape.size(), 1)};
    for (size_t axis = shape.size(); axis-- > 0;) {
        block.count[axis] = std::clamp<size_t>(most / block.elements, 1, shape[axis] - block.first[axis]);
        block.elements *= block.count[axis];
        if (block.count[axis] < shape[axis])
            break;
    }
    return block;
}

std::string skippedNames(const std::vector<EntryInfo>& entries)
{
    std::vector<std::string> names;
    for (const EntryInfo& entry : entries) {
        if (!entry.skipped.empty())
            names.push_back(printable(fmt::format("\"{}\" ({})", entry.name, entry.skipped)));
    }
    return joinAsSentence(names, 4);
}

std::string shapeText(const Index& shape)
{
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string indexText(const Index& index)
{
    return fmt::format("[{}]", fmt::join(index, ", "));
}

std::string summary(const TensorInfo& info)
{
    return fmt::format("{} {}", typeName(info.type), shapeText(info.shape));
}

} // namespace tb
