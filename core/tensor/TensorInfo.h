#pragma once

#include "tensor/Element.h"

#include <vector>

namespace tb {

/// NumPy allows as many.
constexpr size_t kMostAxes = 64;

/// One number for each axis, slowest first.
using Index = std::vector<size_t>;

/// What a tensor is, without its values.
struct TensorInfo {
    ElementType type = ElementType::F32;
    Index shape;
    // These three are empty where the file does not say.
    std::vector<std::string> axisNames;
    std::vector<std::string> channelNames; ///< Along the axis named "C".
    std::vector<double> steps;             ///< The spacing along each axis, in the unit of the tags.
    bool isFortran = false;                ///< Its NumPy file has the first axis fastest.

    /// Both saturate.
    size_t count() const;
    size_t bytes() const;
    /// In bytes, for C order.
    Index strides() const;
    /// Of the element that is `position` elements from the first.
    Index indexOf(size_t position) const;

    bool operator==(const TensorInfo&) const = default;
};

/// Elements that follow each other in C order, and are a box too.
struct Block {
    Index first;
    Index count;
    size_t elements = 1;
};

/// The longest that begins at a position, and has at least one and at most `most` elements.
Block blockAt(const Index& shape, size_t position, size_t most);

/// One of the things that a file holds.
struct EntryInfo {
    std::string name; ///< Empty where a file has one, and gives it none.
    TensorInfo tensor;
    std::string skipped;      ///< What it is, where that is no tensor: "a link to other.h5".
    bool hidesValues = false; ///< What is skipped may hold a tensor, and is no mere setting or link.
    /// The name in its archive of what is skipped, and can be copied to a file of the same kind. It opens as its bytes.
    std::string member;

    bool operator==(const EntryInfo&) const = default;
};

/// The first few entries that are skipped, each with what it is. Empty where there is none.
std::string skippedNames(const std::vector<EntryInfo>& entries);

/// "(8, 64, 56, 56)".
std::string shapeText(const Index& shape);
/// "[3, 17, 20, 41]".
std::string indexText(const Index& index);
/// "bf16 (8, 64, 56, 56)".
std::string summary(const TensorInfo& info);

} // namespace tb
