#pragma once

#include "document/Edit.h"
#include "document/Texture.h"
#include "support/TestArrays.h"

namespace tb::test {

/// Any of the declared edits that read no file, or a paste, with any arguments. It may be one that the array must
/// refuse.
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
