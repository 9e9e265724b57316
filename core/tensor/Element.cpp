#include "tensor/Element.h"

#include "base/Text.h"

#include <algorithm>
#include <limits>

namespace tb {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);

/// Calls use(load), where load(at) gives an element as the C++ type that holds it.
template <class Use>
auto withLoader(ElementType type, const Use& use)
{
    using enum texel::ElementType;
    const auto plain = []<class T>(T /*zero*/) {
        return [](const std::byte* at) { return texel::loadElement<T>(at); };
    };
    switch (type) {
    case Bool: return use([](const std::byte* at) { return *at != std::byte{} ? 1 : 0; });
    case U8: return use(plain(std::uint8_t{}));
    case U16: return use(plain(std::uint16_t{}));
    case U32: return use(plain(std::uint32_t{}));
    case U64: return use(plain(std::uint64_t{}));
    case I8: return use(plain(std::int8_t{}));
    case I16: return use(plain(std::int16_t{}));
    case I32: return use(plain(std::int32_t{}));
    case I64: return use(plain(std::int64_t{}));
    case F32: return use(plain(float{}));
    case F64: return use(plain(double{}));
    case BF16:
        return use([](const std::byte* at) { return texel::bitCast<float>(texel::ElementView{BF16}.shown(at, 0)); });
    case F16: return use([](const std::byte* at) { return texel::halfToFloat(texel::loadElement<std::uint16_t>(at)); });
    default:
        return use([type](const std::byte* at) { return texel::halfToFloat(texel::ElementView{type}.shown(at, 0)); });
    }
}

/// A float of 8 or 16 bits. The codes are without the sign.
struct SmallFloat {
    int fractionBits;
    int leastExponent; ///< Of a normal number.
    std::uint32_t largest;
    std::uint32_t infinity; ///< 0 where there is none.
    std::uint32_t nan;
};

SmallFloat smallFloatOf(ElementType type)
{
    switch (type) {
    case ElementType::F8E4M3: return {3, -6, 0x7e, 0, 0x7f};
    case ElementType::F8E5M2: return {2, -14, 0x7b, 0x7c, 0x7e};
    case ElementType::F16: return {10, -14, 0x7bff, 0x7c00, 0x7e00};
    default: return {7, -126, 0x7f7f, 0x7f80, 0x7fc0};
    }
}

bool storeSmallFloat(ElementType type, Number value, std::byte* at)
{
    const SmallFloat kind = smallFloatOf(type);
    // Most of what a checkpoint's edit stores is a float, of which a bf16 is the upper half.
    if (const auto single = static_cast<float>(value);
        type == ElementType::BF16 && single == value && std::abs(single) < 1e38F) {
        const auto bits = texel::bitCast<std::uint32_t>(single);
        const auto rounded = static_cast<std::uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
        std::memcpy(at, &rounded, sizeof rounded);
        return true;
    }
    std::uint32_t code = std::isnan(value) ? kind.nan : kind.infinity;
    bool fits = code != 0;
    if (std::isfinite(value)) {
        // Counting the leading one in lets a fraction that rounds up carry into the exponent.
        const int exponent = std::max(value == 0 ? kind.leastExponent : std::ilogb(value), kind.leastExponent);
        const Number steps = std::nearbyint(std::ldexp(std::abs(value), kind.fractionBits - exponent));
        code = (static_cast<std::uint32_t>(exponent - kind.leastExponent) << kind.fractionBits) +
               static_cast<std::uint32_t>(steps);
        fits = code <= kind.largest;
    }
    code = (fits ? code : kind.largest) | (std::signbit(value) ? 1U << (8 * elementBytes(type) - 1) : 0);
    std::memcpy(at, &code, elementBytes(type));
    return fits;
}

template <class T>
bool storeFloat(Number value, std::byte* at)
{
    auto stored = static_cast<T>(value);
    const bool fits = std::isfinite(stored) || !std::isfinite(value);
    stored = fits ? stored : std::copysign(std::numeric_limits<T>::max(), stored);
    std::memcpy(at, &stored, sizeof stored);
    return fits;
}

bool storeInteger(ElementType type, Number value, std::byte* at)
{
    const bool isSigned = type >= ElementType::I8;
    const int bits = type == ElementType::Bool ? 1 : static_cast<int>(8 * elementBytes(type)) - (isSigned ? 1 : 0);
    const Number end = std::ldexp(Number{1}, bits);
    const Number rounded = std::nearbyint(value);
    const Number fitted = std::isnan(value) ? 0 : std::clamp(rounded, isSigned ? -end : 0, end - 1);
    const auto code =
        isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(fitted)) : static_cast<std::uint64_t>(fitted);
    std::memcpy(at, &code, elementBytes(type));
    return fitted == rounded;
}

} // namespace

std::string_view typeName(ElementType type)
{
    return kElementTypeNames[static_cast<size_t>(type)];
}

size_t elementBytes(ElementType type)
{
    constexpr std::array<std::uint8_t, kElementTypeNames.size()> kBytes{1, 1, 2, 4, 8, 1, 2, 4, 8,
                                                                        1, 1, 2, 2, 4, 8, 8, 16};
    return kBytes[static_cast<size_t>(type)];
}

ElementType scalarOf(ElementType type)
{
    if (!isComplex(type))
        return type;
    return type == ElementType::C64 ? ElementType::F32 : ElementType::F64;
}

bool isNative(ElementType type)
{
    if (isFloating(type))
        return type == ElementType::F16 || type == ElementType::F32;
    return type != ElementType::Bool && !isWide(type);
}

Number loadNumber(ElementType type, const std::byte* at)
{
    return withLoader(type, [at](const auto& load) { return static_cast<Number>(load(at)); });
}

Number loadPart(ElementType scalar, const std::byte* at, ComplexPart part)
{
    const Number real = loadNumber(scalar, at);
    if (part == ComplexPart::Real)
        return real;
    const Number imaginary = loadNumber(scalar, at + elementBytes(scalar));
    if (part == ComplexPart::Imaginary)
        return imaginary;
    return part == ComplexPart::Magnitude ? std::hypot(real, imaginary) : std::atan2(imaginary, real);
}

void loadDoubles(ElementType type, const std::byte* first, size_t stride, size_t count, double* values)
{
    withLoader(type, [=](const auto& load) {
        for (size_t index = 0; index < count; ++index)
            values[index] = static_cast<double>(load(first + index * stride));
    });
}

bool storeNumber(ElementType type, Number value, std::byte* at)
{
    if (!isFloating(type))
        return storeInteger(type, value, at);
    if (type == ElementType::F32)
        return storeFloat<float>(value, at);
    return type == ElementType::F64 ? storeFloat<double>(value, at) : storeSmallFloat(type, value, at);
}

bool fitsTexel(ElementType type, Number value)
{
    if (type == ElementType::I64)
        return value >= -0x1p31 && value < 0x1p31;
    return type != ElementType::U64 || value < 0x1p32;
}

std::string numberText(ElementType type, Number value)
{
    if (std::isnan(value))
        return "nan";
    if (!isFloating(type) && value < 0)
        return std::to_string(static_cast<std::int64_t>(value));
    if (!isFloating(type))
        return std::to_string(static_cast<std::uint64_t>(value));
    // A type below 32 bits is written as the float that it equals, as PyTorch's item() gives it.
    return type == ElementType::F64 ? fmt::format("{}", static_cast<double>(value))
                                    : fmt::format("{}", static_cast<float>(value));
}

Result<Number> parseNumber(std::string_view word)
{
    const std::optional<double> real = parseReal(word);
    if (!real)
        return fail(ErrorKind::BadArgument, "\"{}\" is not a number.", word);
    const std::string_view digits = word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
    const std::optional<size_t> whole =
        parseUnsigned(digits.substr(0, digits.ends_with(".0") ? digits.size() - 2 : digits.size()));
    return whole ? std::copysign(static_cast<Number>(*whole), static_cast<Number>(*real)) : *real;
}

Result<Number> parseElement(ElementType type, std::string_view word)
{
    const Number value = TB_TRY(parseNumber(word));
    std::array<std::byte, 8> stored{};
    if (storeNumber(type, value, stored.data()) && (isFloating(type) || value == std::floor(value)))
        return loadNumber(type, stored.data());
    const auto nearest = [&](Number end) {
        storeNumber(type, end, stored.data());
        return numberText(type, loadNumber(type, stored.data()));
    };
    constexpr Number kFar = 1e400L;
    return fail(ErrorKind::BadArgument, "{} holds {} from {} to {}; you gave {}.", typeName(type),
                isFloating(type) ? "values" : "whole numbers", nearest(-kFar), nearest(kFar), word);
}

} // namespace tb
