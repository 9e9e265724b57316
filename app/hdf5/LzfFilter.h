#pragma once

namespace tb {

/// Lets the library read chunks in LZF, which h5py offers and the library itself lacks.
void registerLzfFilter();

} // namespace tb
