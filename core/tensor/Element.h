#pragma once

// The types of tensors' elements, and their exact values on the host.

#include "base/Error.h"
#include "texel/Element.h"

#include <array>
#include <optional>

namespace tb {

using texel::ComplexPart;
using texel::ElementType;

// In the order of the enumerators.
inline constexpr std::array kElementTypeNames{"bool",   "u8",     "u16", "u32",  "u64", "i8",  "i16", "i32", "i64",
                                              "f8e4m3", "f8e5m2", "f16", "bf16", "f32", "f64", "c64", "c128"};
inline constexpr std::array kComplexPartNames{"both", "real", "imag", "abs", "phase"};

/// Holds every integer of 64 bits and every double.
using Number = long double;

std::string_view typeName(ElementType type);
size_t elementBytes(ElementType type);

inline bool isComplex(ElementType type)
{
    return type >= ElementType::C64;
}

/// True also for complex types.
inline bool isFloating(ElementType type)
{
    return type >= ElementType::F8E4M3;
}

/// The type of one part of a complex value; any other type itself.
ElementType scalarOf(ElementType type);

/// True where a texel holds only 32 of a value's 64 bits.
inline bool isWide(ElementType type)
{
    return elementBytes(scalarOf(type)) == 8;
}

/// True for the types that CUDA arrays have too.
bool isNative(ElementType type);

// These take types that are not complex.

Number loadNumber(ElementType type, const std::byte* at);
/// Of a complex value whose parts have this type. `part` is not Both, and Real suits a real value too.
Number loadPart(ElementType scalar, const std::byte* at, ComplexPart part);
/// `count` elements that lie `stride` bytes apart. Integers past 2^53 are rounded.
void loadDoubles(ElementType type, const std::byte* first, size_t stride, size_t count, double* values);
/// Rounds to the nearest value, ties to even. Returns false where it had to be clamped; NaN becomes 0 in an integer.
bool storeNumber(ElementType type, Number value, std::byte* at);
/// False for an integer of 64 bits that 32 do not hold.
bool fitsTexel(ElementType type, Number value);
/// The shortest text that reads back as this value of the type.
std::string numberText(ElementType type, Number value);
/// The value of the type that a word names. Refuses one that the type cannot come near, and a fraction for an integer.
Result<Number> parseElement(ElementType type, std::string_view word);

/// Whole numbers keep all their digits, and others are read as doubles.
Result<Number> parseNumber(std::string_view word);

} // namespace tb
