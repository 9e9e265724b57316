#include "io/BufferLayout.h"

#include "base/Fields.h"
#include "tensor/Slicing.h"

namespace tb {
namespace {

constexpr int kBufferViewVersion = 1;

/// The strides, and for each axis the bytes that one step along it would take without a gap.
std::pair<Index, Index> stridesAndLeast(const BufferLayout& layout)
{
    Index strides(layout.shape.size());
    Index least(strides.size());
    const size_t columns = layout.axes.find(role::kX);
    size_t next = elementBytes(layout.type);
    for (size_t axis = strides.size(); axis-- > 0;) {
        const size_t given = axis + 1 == columns ? layout.pitch : axis + 2 == columns ? layout.imagePitch : 0;
        least[axis] = next;
        strides[axis] = given != 0 ? given : next;
        next = checkedProduct(strides[axis], layout.shape[axis]);
    }
    return {strides, least};
}

} // namespace

Index BufferLayout::strides() const
{
    return stridesAndLeast(*this).first;
}

size_t BufferLayout::end() const
{
    const Index steps = strides();
    size_t last = checkedAdd(offset, elementBytes(type));
    for (size_t axis = 0; axis < shape.size(); ++axis)
        last = checkedAdd(last, checkedProduct(shape[axis] - 1, steps[axis]));
    return last;
}

std::optional<Index> BufferLayout::indexAt(size_t byte) const
{
    Index index;
    size_t rest = byte - offset;
    for (const size_t stride : strides()) {
        index.push_back(rest / stride);
        rest %= stride;
        if (byte < offset || index.back() >= shape[index.size() - 1])
            return std::nullopt;
    }
    return index;
}

BufferLayout BufferLayout::simplified() const
{
    BufferLayout simple = *this;
    for (size_t BufferLayout::* field : {&BufferLayout::imagePitch, &BufferLayout::pitch}) {
        BufferLayout without = simple;
        without.*field = 0;
        if (without.strides() == strides())
            simple = without;
    }
    return simple;
}

Result<void> checkLayout(const BufferLayout& layout, size_t bytes)
{
    if (layout.shape.empty() || layout.shape.size() > kMostAxes || layout.axes.empty())
        return fail(ErrorKind::BadArgument, "A layout needs a shape, and a role for each of its axes.");
    Notes unused;
    TB_TRY(chooseSlicing(layout.info(), {layout.axes}, {}, {}, unused));
    const auto [strides, least] = stridesAndLeast(layout);
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        if (strides[axis] < least[axis])
            return fail(ErrorKind::BadArgument, "The pitch, {}, is less than the {} bytes that it steps over.",
                        strides[axis], least[axis]);
    }
    if (layout.end() > bytes)
        return fail(ErrorKind::BadArgument, "{} needs {}, and the buffer has {}.", summary(layout.info()),
                    layout.end() == kOverflowedSize ? "more than any memory" : counted(layout.end(), "byte"), bytes);
    return {};
}

void forElementsWithin(const BufferLayout& layout, const std::vector<ByteRuns>& runs,
                       const std::function<void(size_t, size_t)>& visit)
{
    const Index strides = layout.strides();
    const size_t size = elementBytes(layout.type);
    const size_t total = layout.info().count();
    // The count of the elements that begin before a byte.
    const auto before = [&](size_t byte) {
        size_t position = 0;
        size_t inner = total;
        size_t rest = byte - std::min(byte, layout.offset);
        for (size_t axis = 0; axis < strides.size(); ++axis) {
            inner /= layout.shape[axis];
            const size_t steps = std::min(rest / strides[axis], layout.shape[axis]);
            position += steps * inner;
            if (steps == layout.shape[axis])
                return position;
            rest %= strides[axis];
        }
        return position + (rest > 0 ? 1 : 0);
    };
    const size_t end = layout.end();
    for (const ByteRuns& each : runs) {
        size_t start = each.offset;
        for (size_t index = 0; index < each.count && start < end && each.bytes >= size; ++index) {
            const size_t first = before(start);
            if (const size_t last = before(checkedAdd(start, each.bytes - size + 1)); last > first)
                visit(first, last - first);
            start = checkedAdd(start, std::max(each.stride, each.bytes));
        }
    }
}

size_t countElementsWithin(const BufferLayout& layout, const std::vector<ByteRuns>& runs)
{
    size_t total = 0;
    if (!runs.empty())
        forElementsWithin(layout, runs, [&](size_t /*first*/, size_t count) { total += count; });
    return total;
}

void listFields(Fields& field, BufferLayout& layout)
{
    field.at("type").asName(layout.type, kElementTypeNames);
    field.required("shape", layout.shape);
    field.required("axes", layout.axes);
    field("offset", layout.offset);
    field("pitch", layout.pitch);
    field("image_pitch", layout.imagePitch);
}

void listFields(Fields& field, ByteRuns& runs)
{
    field.required("offset", runs.offset);
    field.required("bytes", runs.bytes);
    field("stride", runs.stride);
    field("count", runs.count);
}

void listFields(Fields& field, BufferView& view)
{
    field.version("texelbench_buffer", kBufferViewVersion);
    field.required("file", view.file);
    field.check(view.file.find_first_of(std::string_view("/\0", 2)) == std::string::npos, "file",
                "It must be a file beside this one.");
    field.required("layout", view.layout);
    field.writeIf(!view.unwritten.empty(), "unwritten", view.unwritten);
    field.writeIf(view.isMask, "mask", view.isMask);
}

std::optional<BufferLayout> layoutOfLevel(const Descriptor& descriptor, size_t level)
{
    const Format format = descriptor.format;
    if (!hasElements(format) || level >= descriptor.levelCount())
        return std::nullopt;
    const Shape shape = descriptor.shape();
    const Extent size = descriptor.levelExtent(level);
    const auto channels = static_cast<size_t>(format.channels());
    BufferLayout layout{elementTypeOf(format)};
    for (const auto& [isThere, length, letter] :
         {std::tuple(isLayered(shape), size.depth / (isCube(shape) ? kFaces : 1), role::kLayer),
          {isCube(shape), kFaces, role::kFace},
          {shape == Shape::ThreeD, size.depth, role::kZ},
          {!isOneDimensional(shape), size.height, role::kY},
          {true, size.width, role::kX},
          {channels > 1, channels, role::kChannel}}) {
        if (isThere) {
            layout.shape.push_back(length);
            layout.axes += letter;
        }
    }
    for (size_t finer = 0; finer < level; ++finer)
        layout.offset += packedBytes(format, descriptor.levelExtent(finer));
    return layout;
}

} // namespace tb
