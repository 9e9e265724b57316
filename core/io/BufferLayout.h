#pragma once

// How the bytes of a program's buffer are read as a tensor.

#include "model/Descriptor.h"
#include "tensor/Tensor.h"

namespace tb {

class Fields;

struct BufferLayout {
    ElementType type = ElementType::U8;
    Index shape;
    std::string axes; ///< Their roles, as in a Slicing.
    // In bytes. The second is from row to row, and the third from image to image; 0 where nothing lies between them.
    size_t offset = 0;
    size_t pitch = 0;
    size_t imagePitch = 0;

    TensorInfo info() const { return {type, shape}; }
    /// In bytes.
    Index strides() const;
    /// The byte after the last element. It saturates.
    size_t end() const;
    /// Of the element that holds this byte. Empty for padding.
    std::optional<Index> indexAt(size_t byte) const;
    /// With each pitch as 0 where it leaves no gap.
    BufferLayout simplified() const;

    bool operator==(const BufferLayout&) const = default;
};

/// Fails unless the axes name the shape, no two elements overlap, and all lie within `bytes`.
Result<void> checkLayout(const BufferLayout& layout, size_t bytes);
void listFields(Fields& field, BufferLayout& layout);

/// `count` runs of bytes, one every `stride`.
struct ByteRuns {
    size_t offset = 0;
    size_t bytes = 0;
    size_t stride = 0;
    size_t count = 1;

    bool operator==(const ByteRuns&) const = default;
};

/// Calls visit(first, count), in C order, for the elements that lie wholly within the runs.
void forElementsWithin(const BufferLayout& layout, const std::vector<ByteRuns>& runs,
                       const std::function<void(size_t, size_t)>& visit);
size_t countElementsWithin(const BufferLayout& layout, const std::vector<ByteRuns>& runs);

/// A file beside a snapshot of a buffer, which makes a tensor of it. Every layout has a file of its own, so choosing
/// another one changes no bytes, and nothing that was opened before.
struct BufferView {
    std::string file; ///< The snapshot's name.
    BufferLayout layout;
    std::vector<ByteRuns> unwritten;
    bool isMask = false; ///< Its values are 1 for the texels that were never written, and 0 for the rest.

    bool operator==(const BufferView&) const = default;
};

void listFields(Fields& field, BufferView& view);

/// Within an array's packed bytes, with the axes that it has of layer, face, depth, height, width and channel. Empty
/// where it lacks the level, or its format has no elements.
std::optional<BufferLayout> layoutOfLevel(const Descriptor& descriptor, size_t level);

} // namespace tb
