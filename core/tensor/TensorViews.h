#pragma once

// Tensors that convert another one as it is read.

#include "tensor/Tensor.h"

namespace tb {

/// With the bytes of each number reversed.
Tensor byteSwapped(const Tensor& tensor);

/// With its values as another type that is not complex, or with a part of its complex values. `part` is not Both.
Tensor converted(const Tensor& tensor, ElementType type, ComplexPart part = ComplexPart::Real);

/// A complex tensor as a real one with a last axis of two.
Tensor asPairs(const Tensor& tensor);

} // namespace tb
