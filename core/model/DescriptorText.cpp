#include "model/DescriptorText.h"

#include "base/NumberText.h"
#include "base/Text.h"
#include "model/Layout.h"

#include <algorithm>

namespace tb {

std::string_view shapeName(Shape shape)
{
    constexpr std::array kNames{"1d",     "2d",     "3d", "1d-layered", "2d-layered", "cubemap", "cubemap-layered",
                                "linear", "pitch2d"};
    return kNames[static_cast<size_t>(shape)];
}

std::string_view shapeNoun(Shape shape)
{
    constexpr std::array kNouns{"1D array",         "2D array",         "3D array",
                                "layered 1D array", "layered 2D array", "cubemap",
                                "layered cubemap",  "linear texture",   "pitched 2D texture"};
    return kNouns[static_cast<size_t>(shape)];
}

std::string_view layerNoun(Shape shape)
{
    if (isCube(shape))
        return "cube";
    return shape == Shape::ThreeD ? "slice" : "layer";
}

Result<Shape> parseShape(std::string_view text)
{
    std::vector<std::string> names;
    for (const Shape shape : kShapes) {
        if (toLower(trimmed(text)) == shapeName(shape))
            return shape;
        names.emplace_back(shapeName(shape));
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not an array shape. The shapes are {}.", text,
                joinAsSentence(names));
}

std::string_view faceName(size_t face)
{
    constexpr std::array kNames{"+x", "-x", "+y", "-y", "+z", "-z"};
    return kNames[face];
}

std::string_view faceLabel(size_t face)
{
    constexpr std::array kLabels{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    return kLabels[face];
}

Result<size_t> parseFace(std::string_view text)
{
    for (size_t face = 0; face < kFaces; ++face) {
        if (toLower(plainAscii(text)) == faceName(face) || parseUnsigned(text) == face)
            return face;
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a face. The faces are +x, -x, +y, -y, +z and -z.", text);
}

Result<size_t> parseCount(std::string_view text)
{
    // One whole number has no decimals, so its commas can only part thousands.
    const std::string plain = plainNumber(trimmed(plainAscii(text)), DecimalMark::Point).value();
    if (const auto count = parseUnsigned(plain))
        return *count;
    return fail(ErrorKind::BadArgument, "\"{}\" is not a whole number of 0 or more.", text);
}

Result<std::vector<size_t>> parseDimensions(std::string_view text)
{
    const std::string plain = plainAscii(text);
    std::string_view sides = trimmed(plain);
    if (sides.size() > 1 &&
        ((sides.front() == '(' && sides.back() == ')') || (sides.front() == '[' && sides.back() == ']')))
        sides = trimmed(sides.substr(1, sides.size() - 2));
    std::vector<std::string> pieces = split(sides, "xX*");
    if (pieces.size() == 1) {
        const bool hasMarks = sides.find_first_of(",;") != std::string_view::npos;
        pieces = split(sides, hasMarks ? ",;" : " \t");
        if (!hasMarks)
            std::erase(pieces, "");
        // 512,512 and 16,128,128 would be beyond any array as one number, and 16,384 is not.
        const auto isPadded = [](const std::string& piece) { return piece.size() == 3 && piece[0] == '0'; };
        const Result<size_t> whole = parseCount(sides);
        if (pieces.size() > 1 && whole &&
            ((pieces.size() == 2 && *whole < 100'000) || std::ranges::any_of(pieces, isPadded)))
            return fail(ErrorKind::BadArgument, "\"{}\" is ambiguous. Write {} for one number, or {} for {}.", text,
                        *whole, join(pieces, "x"), pieces.size() == 2 ? "two" : "several");
        if (sides.find(", ") == std::string_view::npos)
            TB_TRY(splitCells(sides, 3));
    }
    std::vector<size_t> numbers;
    for (const std::string& piece : pieces) {
        if (const Result<size_t> number = parseCount(piece))
            numbers.push_back(*number);
    }
    if (numbers.size() != pieces.size() || numbers.empty() || numbers.size() > 3)
        return fail(ErrorKind::BadArgument, "\"{}\" is not a size: give one to three whole numbers, as in 512x256.",
                    text);
    return numbers;
}

std::string sizeText(const Descriptor& descriptor)
{
    if (isOneDimensional(descriptor.shape()))
        return fmt::format("{}", descriptor.width);
    if (descriptor.shape() == Shape::ThreeD)
        return fmt::format("{}x{}x{}", descriptor.width, descriptor.height, descriptor.depth);
    return fmt::format("{}x{}", descriptor.width, descriptor.height);
}

std::string summary(const Descriptor& descriptor)
{
    const Shape shape = descriptor.shape();
    std::vector<std::string> parts{fmt::format("{} {}", shapeName(shape), sizeText(descriptor))};
    if (isLayered(shape))
        parts.push_back(counted(descriptor.layers(), isCube(shape) ? "cube" : "layer"));
    parts.push_back(descriptor.format.name());
    if (shape == Shape::Pitch2D)
        parts.push_back(fmt::format("pitch {}", rowPitch(descriptor)));
    if (descriptor.isMipmapped())
        parts.push_back(counted(descriptor.levelCount(), "mip level"));
    if (descriptor.has(~flag::kShape))
        parts.push_back("flags " + flagsText(descriptor.flags & ~flag::kShape));
    return join(parts, ", ");
}

std::string pitchText(const Descriptor& descriptor)
{
    const size_t pitch = rowPitch(descriptor);
    const size_t texels = rowBytes(descriptor);
    if (pitch < texels)
        return fmt::format("{} bytes, for rows of {}", pitch, texels);
    return fmt::format("{} bytes: {} of texels and {} of padding", pitch, texels, pitch - texels);
}

std::string driverText(const Descriptor& descriptor)
{
    if (descriptor.memory != Memory::Array) {
        const std::string format = fmt::format("format=CU_AD_FORMAT_{} numChannels={}",
                                               descriptor.format.row().driverName, descriptor.format.channels());
        if (descriptor.memory == Memory::Linear)
            return fmt::format("CU_RESOURCE_TYPE_LINEAR {} sizeInBytes={}", format, rowBytes(descriptor));
        return fmt::format("CU_RESOURCE_TYPE_PITCH2D {} width={} height={} pitchInBytes={}", format, descriptor.width,
                           descriptor.height, rowPitch(descriptor));
    }
    return fmt::format("Width={} Height={} Depth={} Format=CU_AD_FORMAT_{} NumChannels={} Flags={:#x}",
                       descriptor.width, descriptor.height, descriptor.depth, descriptor.format.row().driverName,
                       descriptor.format.channels(), descriptor.flags);
}

std::string imageName(const Descriptor& descriptor, size_t image)
{
    switch (descriptor.shape()) {
    case Shape::OneD:
    case Shape::TwoD:
    case Shape::Linear:
    case Shape::Pitch2D: return "";
    case Shape::ThreeD: return fmt::format("slice {}", image);
    case Shape::Cubemap: return fmt::format("face {}", faceLabel(image % kFaces));
    case Shape::CubemapLayered: return fmt::format("cube {}, face {}", image / kFaces, faceLabel(image % kFaces));
    default: return fmt::format("layer {}", image);
    }
}

std::string withImageAndLevel(std::string within, const Descriptor& descriptor, size_t image, size_t level)
{
    if (const std::string name = imageName(descriptor, image); !name.empty())
        within += ", " + name;
    return descriptor.isMipmapped() ? fmt::format("{}, mip {}", within, level) : within;
}

} // namespace tb
