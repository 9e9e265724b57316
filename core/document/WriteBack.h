#pragma once

// How an edit of an array that shows a slice reaches the tensor.

#include "document/Change.h"
#include "tensor/Slice.h"

namespace tb {

/// For an edit that has run on the texels of `before`, and has written `written` or replaced the array. It takes the
/// channels that changed into the tensor. An array of another size becomes a tensor of its own, and one that no tensor
/// gives, as with mips or another format, stays a plain array.
Result<void> writeBack(const Texture& before, const Regions& written, Change& change);

/// True where the texels hold less than the elements, so that an edit has to work on those.
bool hidesBits(const Texture& texture);

/// For a slice of doubles that an edit computes on as floats. Fails where floats cannot hold a channel's values, or
/// would round them by more than a thousandth of their span.
Result<void> checkFloatsSuffice(const TensorSlice& slice, Progress& progress);

/// Runs an edit that only moves texels on an array of their numbers, and then moves the elements likewise.
Result<void> moveElements(Change& change, const std::function<Result<void>(Change&)>& move);

/// Gives each value in the regions what `update` makes of it and its channel, in the element's own precision.
Result<void> updateElements(Change& change, const Regions& regions,
                            const std::function<Number(Number, int channel)>& update);

} // namespace tb
