#pragma once

#include "base/Error.h"
#include "model/Descriptor.h"

namespace tb {

class Change;

/// The array with `count` more layers, cubes or slices before the one at `at`, which may be one past the last. An array
/// without layers becomes layered. Fails for a position that it lacks.
Result<Descriptor> withInsertedLayers(const Descriptor& descriptor, size_t at, size_t count);
/// Puts that array in the place of the present one. The new layers are zero.
Result<void> insertZeroLayers(Change& change, size_t at, size_t count);

} // namespace tb
