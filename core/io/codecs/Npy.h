#pragma once

// NumPy's .npy, which is also each member of an .npz.

#include "io/TensorFile.h"

namespace tb {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// In the order of ElementType. Empty for those that NumPy lacks.
inline constexpr std::array<std::string_view, kElementTypeNames.size()> kNpyTypes{
    "b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "", "", "f2", "", "f4", "f8", "c8", "c16"};

struct NpyHeader {
    TensorInfo tensor;
    bool isBigEndian = false;
    size_t dataOffset = 0;
};

/// Of a file with `size` bytes, which must be enough for what the header promises.
Result<NpyHeader> readNpyHeader(const ReadAt& read, size_t size);

/// `stored` has all bytes of the file.
Result<Tensor> npyTensor(const NpyHeader& header, const Tensor& stored, Progress& progress);

/// f32 for the types that NumPy lacks.
Result<ElementType> npyTypeFor(ElementType type);
/// What comes before the elements of a tensor of such a type.
std::string npyHeaderOf(const TensorInfo& info);
/// Those elements, in the order of the file.
Result<Tensor> npyElementsOf(const Tensor& tensor, Progress& progress);

} // namespace tb
