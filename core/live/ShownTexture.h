#pragma once

// The array that shows what a program has sent.

#include "capture/Shown.h"
#include "document/Texture.h"

namespace tb {

/// `before` shows an earlier version, or is null. Its slicing is kept as far as that suits, and its array is written in
/// place where it can be.
Result<LoadedArray> loadShown(const Shown& shown, const Texture* before, Device& device, Progress& progress);

/// What was sent, with the elements that the array has now and their figures. Fails where an edit has changed the type,
/// the shape or the levels.
Result<Shown> editedShown(Shown shown, const Texture& texture, Device& device, Progress& progress);

} // namespace tb
