#include "capture/KernelSignature.h"

#include "base/Checked.h"
#include "base/Text.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tb {
namespace {

/// In the order of ElementType.
constexpr std::array<std::string_view, kElementTypeNames.size()> kOtherTypeNames{
    "bool",
    "unsigned char,uchar,uint8,uint8_t",
    "unsigned short,ushort,uint16,uint16_t",
    "unsigned int,unsigned,uint,uint32,uint32_t",
    "unsigned long,unsigned long long,ulong,ulonglong,uint64,uint64_t,size_t",
    "signed char,char,int8,int8_t",
    "short,int16,int16_t",
    "int,int32,int32_t",
    "long,long long,longlong,int64,int64_t",
    "__nv_fp8_e4m3,Float8_e4m3fn",
    "__nv_fp8_e5m2,Float8_e5m2",
    "__half,half,Half,half_t,_Float16,float16",
    "__nv_bfloat16,BFloat16,bfloat16,bfloat16_t",
    "float,float32",
    "double,float64",
    "complex<float>,complex64",
    "complex<double>,complex128"};

std::optional<ElementType> elementTypeNamed(std::string_view name)
{
    for (size_t type = 0; type < kElementTypeNames.size(); ++type) {
        if (name == kElementTypeNames[type] || std::ranges::count(split(kOtherTypeNames[type], ","), name) > 0)
            return static_cast<ElementType>(type);
    }
    return std::nullopt;
}

int nesting(char letter)
{
    return static_cast<int>(std::string_view("<([{").find(letter) != std::string_view::npos) -
           static_cast<int>(std::string_view(">)]}").find(letter) != std::string_view::npos);
}

/// Where the bracket opens that the text ends with, or else the text's length.
size_t openingOfLast(std::string_view text, char closing)
{
    int depth = 0;
    for (size_t at = text.ends_with(closing) ? text.size() : 0; at-- > 0;) {
        depth += nesting(text[at]);
        if (depth == 0)
            return at;
    }
    return text.size();
}

std::vector<std::string_view> parameterTypes(std::string_view kernel)
{
    std::vector<std::string_view> types;
    int depth = 0;
    for (size_t start = openingOfLast(kernel, ')') + 1, at = start; at < kernel.size(); ++at) {
        depth += nesting(kernel[at]);
        if (depth < 0 || (depth == 0 && kernel[at] == ',')) {
            types.push_back(trimmed(kernel.substr(start, at - start)));
            start = at + 1;
        }
    }
    return types;
}

KernelParameter parameterOfType(std::string_view type)
{
    // A pointer to rows of a fixed length reads "float (*) [64]".
    const size_t star = type.ends_with('*') ? type.size() - 1 : type.ends_with(']') ? type.find("(*)") : type.npos;
    std::string_view name = trimmed(type.substr(0, star));
    for (const std::string_view qualifier : {" volatile", " const"})
        name.remove_suffix(name.ends_with(qualifier) ? qualifier.size() : 0);
    if (const size_t scope = name.substr(0, name.find('<')).rfind("::"); scope != name.npos)
        name.remove_prefix(scope + 2);
    const bool isPointer = star != type.npos;
    return {std::string(type), isPointer, isPointer && name == "char" ? std::nullopt : valueTypeNamed(name)};
}

} // namespace

std::optional<ValueType> valueTypeNamed(std::string_view name)
{
    if (const std::optional<ElementType> element = elementTypeNamed(name))
        return ValueType{*element};
    // CUDA 13 has double4_16a and double4_32a.
    name.remove_suffix(name.ends_with("4_16a") || name.ends_with("4_32a") ? 4 : 0);
    if (name.size() < 2 || name.back() < '1' || name.back() > '4')
        return std::nullopt;
    const auto channels = static_cast<size_t>(name.back() - '0');
    name.remove_suffix(name[name.size() - 2] == 'x' ? 2 : 1);
    const std::optional<ElementType> element = elementTypeNamed(name);
    return element ? std::optional(ValueType{*element, channels}) : std::nullopt;
}

std::vector<KernelParameter> parametersOf(std::string_view kernel, size_t count)
{
    std::vector<KernelParameter> parameters(count);
    if (const std::vector<std::string_view> types = parameterTypes(kernel); types.size() == count) {
        std::ranges::transform(types, parameters.begin(), parameterOfType);
    } else if (const size_t end = kernel.find("__"); kernel.starts_with("cupy_") && end != kernel.npos) {
        // "cupy_add__float32_float_float32" lists its operands, which an indexer follows. A bare "float" or "int" is a
        // number of Python's, which is passed in the type of the others.
        const std::vector<std::string> names = split(kernel.substr(end + 2), "_");
        for (size_t index = 0; names.size() + 1 == count && index < names.size(); ++index) {
            if (names[index] != "float" && names[index] != "int")
                parameters[index].value = valueTypeNamed(names[index]);
        }
    }
    return parameters;
}

std::optional<CupyArray> cupyArrayIn(std::span<const std::byte> argument)
{
    if (argument.size() % 16 != 0 || argument.size() < 32)
        return std::nullopt;
    std::vector<size_t> words(argument.size() / 8);
    std::memcpy(words.data(), argument.data(), argument.size());
    const size_t rank = words.size() / 2 - 1;
    CupyArray array{{&words[2], &words[2 + rank]}, words.back()};
    bool isDense = std::has_single_bit(array.elementBytes) && array.elementBytes <= 16;
    size_t count = 1;
    for (size_t axis = rank; axis-- > 0;) {
        isDense = isDense && (array.shape[axis] == 1 || words[2 + rank + axis] == checkedProduct(count, words.back()));
        count = checkedProduct(count, array.shape[axis]);
    }
    array.elementBytes = isDense ? array.elementBytes : 0;
    return count == words[1] && count != 0 && count >> 48 == 0 ? std::optional(array) : std::nullopt;
}

std::string_view readableKernelName(std::string_view kernel)
{
    constexpr size_t kLongest = 120;
    return kernel.size() <= kLongest ? kernel : shortKernelName(kernel);
}

std::string_view shortKernelName(std::string_view kernel)
{
    std::string_view name = kernel.substr(0, openingOfLast(kernel, ')'));
    if (name.size() == kernel.size())
        return kernel.starts_with("cupy_") ? kernel.substr(0, kernel.find("__")) : kernel;
    name = name.substr(0, openingOfLast(name, '>'));
    return name.substr(name.find_last_of(": ") + 1);
}

} // namespace tb
