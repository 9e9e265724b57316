#pragma once

// What a kernel's name says about its parameters. The agent compiles this too.

#include "tensor/Element.h"

#include <span>
#include <vector>

namespace tb {

/// A number, or a vector of them such as float4.
struct ValueType {
    ElementType element = ElementType::U8;
    size_t channels = 1;

    bool operator==(const ValueType&) const = default;
};

struct KernelParameter {
    std::string type; ///< As the name spells it. Empty where that gives only the elements' type, as CuPy's do.
    bool isPointer = false;
    /// Of the parameter, or of what it points to. Empty for structures, and for void* and char*, which say nothing.
    std::optional<ValueType> value;
};

/// Takes the names of C++ and CUDA ("unsigned char", "float4", "__half"), of NumPy ("float32") and ours ("f32x4").
std::optional<ValueType> valueTypeNamed(std::string_view name);

/// One for each of the `count` parameters. They are all empty where the demangled name tells nothing, as for a kernel
/// that is extern "C".
std::vector<KernelParameter> parametersOf(std::string_view kernel, size_t count);

/// CuPy passes an array as its pointer, its count, its shape and its strides.
struct CupyArray {
    std::vector<size_t> shape;
    size_t elementBytes = 0; ///< 0 unless it is dense and in C order. Otherwise it is a view of another array.
};
/// Empty unless the bytes of an argument are one.
std::optional<CupyArray> cupyArrayIn(std::span<const std::byte> argument);

/// The whole name where that is short enough to read, and else shortKernelName().
std::string_view readableKernelName(std::string_view kernel);
/// Without its result, its namespaces, its template's arguments and its parameters, or the types that CuPy appends.
std::string_view shortKernelName(std::string_view kernel);

} // namespace tb
