#pragma once

// The values of snapshots, on the host.

#include "capture/Capture.h"

namespace tb {

/// Of the first level of an array's packed bytes. Empty for a block or YUV format, and for what is no array.
std::optional<BufferLayout> layoutOfArray(const CapturedResource& resource);
/// The layout in which a snapshot's elements are counted, and its unwritten ones found.
std::optional<BufferLayout> layoutOfSnapshot(const Capture& capture, const CapturedSnapshot& snapshot);

/// A buffer's bytes in a layout that they hold.
Result<Tensor> openBuffer(const BufferBytes& bytes, const BufferLayout& layout);
/// The tensor of a snapshot that has a file. For an array that is one axis with the numbers of all levels or, for a
/// block or YUV format, with their bytes.
Result<Tensor> openSnapshot(const CapturedSnapshot& snapshot, Progress& progress);

/// One texel's value in each snapshot that changed it.
struct ElementHistory {
    struct Entry {
        size_t event;                ///< Its index.
        std::vector<Number> numbers; ///< Those of its channels. Empty where it had not been written, or was skipped.
        std::string text;            ///< The same in words.
    };

    std::vector<Entry> entries;
};

/// `index` is in the layout of the resource, where it may leave out a last axis of channels. For an array, `level`
/// chooses the mip level.
Result<ElementHistory> findHistory(const Capture& capture, size_t resource, const Index& index, size_t level,
                                   Progress& progress);

} // namespace tb
