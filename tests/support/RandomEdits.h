#pragma once

#include "document/Change.h"
#include "support/TestArrays.h"

namespace tb::test {

/// Any of the editor's edits, with any arguments. It may be one that the array must refuse.
Edit randomEdit(const Descriptor& descriptor, std::mt19937& random);

/// All that there is to an array.
struct Contents {
    Descriptor descriptor;
    Tags tags;
    std::vector<ByteVector> levels;

    bool operator==(const Contents&) const = default;
};

Contents contentsOf(const Texture& texture, Device& device);

} // namespace tb::test
