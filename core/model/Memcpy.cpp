#include "model/Memcpy.h"

#include "base/Checked.h"
#include "model/Layout.h"

#include <algorithm>

namespace tb {
namespace {

template <class Copy>
auto& memcpyNumber(Copy& copy, MemcpyField field)
{
    auto& end = copy.ends[field.end];
    const auto index = static_cast<size_t>(field.number);
    switch (field.number) {
    case MemcpyNumber::Pitch: return end.pitch;
    case MemcpyNumber::Rows: return end.rows;
    case MemcpyNumber::BufferBytes: return end.bufferBytes;
    default: return field.isSize() ? copy.size[index] : end.position[index - 3];
    }
}

/// Sets what the call does not take to what it stands for.
Memcpy withoutUntakenNumbers(const Memcpy& copy)
{
    Memcpy bare = copy;
    bare.size = {1, 1, 1};
    for (MemcpyEnd& end : bare.ends) {
        end.position = {};
        end.pitch = end.rows = 0;
    }
    for (const MemcpyField field : copy.fields())
        bare[field] = copy[field];
    return bare;
}

/// `bytes` is in cuMemcpy3D's numbers. `rowsWithinCopy` overrides the rows from one copied image to the next.
MemcpySpan spanOfEnd(const Memcpy& bytes, size_t index, std::optional<size_t> rowsWithinCopy)
{
    const MemcpyEnd& end = bytes.ends[index];
    const auto [x, y, z] = end.position;
    const auto [width, height, depth] = bytes.size;
    // The driver takes a pitch or a row count of 0 as the least that would do.
    size_t pitch = end.pitch > 0 ? end.pitch : checkedAdd(x, width);
    size_t rows = end.rows > 0 ? end.rows : checkedAdd(y, height);
    if (end.isArray()) {
        const MemcpyGrid grid = memcpyGrid(end);
        pitch = grid.length[0];
        rows = grid.length[1];
    }
    const size_t first = checkedAdd(x, checkedProduct(pitch, checkedAdd(y, checkedProduct(rows, z))));
    const size_t lastRow = checkedAdd(height - 1, checkedProduct(rowsWithinCopy.value_or(rows), depth - 1));
    return {first, checkedAdd(first, checkedAdd(checkedProduct(pitch, lastRow), width - 1))};
}

} // namespace

size_t memcpyAxes(MemcpyApi api)
{
    return api == MemcpyApi::Driver1D ? 1 : (api == MemcpyApi::Driver2D || api == MemcpyApi::Runtime2D ? 2 : 3);
}

size_t& Memcpy::operator[](MemcpyField field)
{
    return memcpyNumber(*this, field);
}

size_t Memcpy::operator[](MemcpyField field) const
{
    return memcpyNumber(*this, field);
}

bool Memcpy::takes(MemcpyField field) const
{
    const size_t axes = memcpyAxes(api);
    const auto index = static_cast<size_t>(field.number);
    if (field.isSize())
        return index < axes;
    const bool isArray = ends[field.end].isArray();
    switch (field.number) {
    case MemcpyNumber::Pitch: return !isArray && axes > 1;
    case MemcpyNumber::Rows: return !isArray && axes > 2;
    case MemcpyNumber::BufferBytes: return false;
    default: return index - 3 < axes && (isArray || (api != MemcpyApi::Runtime2D && api != MemcpyApi::Driver1D));
    }
}

std::vector<MemcpyField> Memcpy::fields() const
{
    using enum MemcpyNumber;
    std::vector<MemcpyField> all{{Width}, {Height}, {Depth}};
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        for (const MemcpyNumber number : {X, Y, Z, Pitch, Rows})
            all.push_back({number, end});
    }
    std::erase_if(all, [this](MemcpyField field) { return !takes(field); });
    return all;
}

MemcpyGrid memcpyGrid(const MemcpyEnd& array)
{
    const Format format = array.array.format;
    const Extent level = array.array.levelExtent(array.level);
    const PlaneLayout plane = packedLayout(format, level).planes[array.plane];
    const bool hasBlocks = format.isBlockCompressed();
    return {plane.element.bytes,
            hasBlocks ? format.blockSide() : 1,
            {hasBlocks ? level.width : plane.columns, hasBlocks ? level.height : plane.rows, level.depth},
            {plane.rowBytes, plane.rows, level.depth}};
}

Memcpy asDriver3D(const Memcpy& copy)
{
    Memcpy bytes = withoutUntakenNumbers(copy);
    bytes.api = MemcpyApi::Driver3D;
    if (copy.api != MemcpyApi::Runtime3D)
        return bytes;
    const MemcpyGrid counting = memcpyGrid(copy.countingArray());
    bytes.size[0] = checkedProduct(divideRoundingUp(copy.size[0], counting.blockSide), counting.elementBytes);
    bytes.size[1] = divideRoundingUp(copy.size[1], counting.blockSide);
    for (MemcpyEnd& end : bytes.ends) {
        // The documentation says that x counts bytes in linear memory, but the runtime scales it too.
        const size_t side = end.isArray() ? memcpyGrid(end).blockSide : 1;
        end.position[0] = checkedProduct(end.position[0] / side, counting.elementBytes);
        end.position[1] /= side;
    }
    return bytes;
}

Memcpy inApi(const Memcpy& copy, MemcpyApi api)
{
    Memcpy other = asDriver3D(copy);
    other.api = api;
    if (api != MemcpyApi::Runtime3D)
        return withoutUntakenNumbers(other);
    const MemcpyGrid counting = memcpyGrid(copy.countingArray());
    other.size[0] = checkedProduct(divideRoundingUp(other.size[0], counting.elementBytes), counting.blockSide);
    other.size[1] = checkedProduct(other.size[1], counting.blockSide);
    for (MemcpyEnd& end : other.ends) {
        const size_t side = end.isArray() ? memcpyGrid(end).blockSide : 1;
        end.position[0] = checkedProduct(end.position[0] / counting.elementBytes, side);
        end.position[1] = checkedProduct(end.position[1], side);
    }
    // The last block of a row or column may hold fewer texels.
    const MemcpyXyz room = sizeToEnd(other);
    for (const size_t axis : {0, 1}) {
        if (other.size[axis] == roundUp(room[axis], counting.blockSide))
            other.size[axis] = room[axis];
    }
    return other;
}

MemcpyXyz sizeToEnd(const Memcpy& copy)
{
    const MemcpyGrid counting = memcpyGrid(copy.countingArray());
    MemcpyXyz room{kOverflowedSize, kOverflowedSize, kOverflowedSize};
    for (const MemcpyEnd& end : asDriver3D(copy).ends) {
        if (!end.isArray())
            continue;
        const MemcpyGrid grid = memcpyGrid(end);
        for (size_t axis = 0; axis < 3; ++axis) {
            const size_t start = end.position[axis] < grid.length[axis] ? end.position[axis] : 0;
            size_t rest = grid.length[axis] - start;
            if (copy.api == MemcpyApi::Runtime3D && axis < 2) {
                const size_t step = axis == 0 ? grid.elementBytes : 1;
                rest = grid.blockSide == counting.blockSide ? grid.texels[axis] - start / step * grid.blockSide
                                                            : rest / step * counting.blockSide;
            }
            room[axis] = std::min(room[axis], rest);
        }
    }
    return room;
}

Memcpy wholeLevelCopy(Memcpy copy, MemcpyApi api)
{
    const MemcpyGrid grid = memcpyGrid(copy.countingArray());
    copy.api = api;
    for (MemcpyEnd& end : copy.ends) {
        end.position = {};
        end.pitch = grid.length[0];
        end.rows = grid.length[1];
    }
    copy.size = sizeToEnd(copy);
    return withoutUntakenNumbers(copy);
}

MemcpySpan describedSpan(const Memcpy& copy, size_t end)
{
    return spanOfEnd(asDriver3D(copy), end, std::nullopt);
}

bool ignoresImageRows(const Memcpy& copy, size_t end)
{
    return copy.ends[end].memory == MemcpyMemory::Device && copy.countingArray().array.shape() == Shape::OneDLayered;
}

MemcpySpan touchedSpan(const Memcpy& copy, size_t end)
{
    return spanOfEnd(asDriver3D(copy), end, ignoresImageRows(copy, end) ? std::optional<size_t>(1) : std::nullopt);
}

size_t copiedBytes(const Memcpy& copy)
{
    const auto [width, height, depth] = asDriver3D(copy).size;
    return checkedProduct(width, height, depth);
}

} // namespace tb
