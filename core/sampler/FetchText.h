#pragma once

#include "base/Error.h"
#include "sampler/Sampler.h"

namespace tb {

// Fetches as users type them and as CUDA spells them.

/// What a point's numbers stand for, such as "x, y, layer".
std::string pointLegend(Shape shape, FetchCall call);
size_t pointNumberCount(Shape shape);
/// Reads the coordinate or direction and then the layer into `point`. Numbers left out at the end are 0, and spare ones
/// must be.
Result<FetchPoint> parsePoint(Shape shape, std::string_view text, FetchPoint point = {});
/// The same for numbers that are already split, and have decimal points.
Result<FetchPoint> pointFromNumbers(Shape shape, const std::vector<std::string>& words, FetchPoint point);
std::string pointText(Shape shape, const FetchPoint& point);
/// Up to three numbers.
Result<texel::Float3> parseGradient(Shape shape, std::string_view text);
std::string gradientText(Shape shape, texel::Float3 gradient);
/// One number for all channels, or up to four. A number after 0x is the float's bits, as integer reads need them.
Result<texel::Float4> parseBorderColor(std::string_view text);
std::string borderColorText(const texel::Float4& color);

/// "0.5f", which a compiler reads back to the same float.
std::string floatLiteral(float value);
/// "tex2DLayeredLod".
std::string fetchFunction(Shape shape, FetchCall call);
/// The type that the call is made with, as an integer or f32 format.
Format fetchTypeFormat(const Descriptor& descriptor, const Sampling& sampling);
/// The encoding in which the words of Device::sample() are what that call returns.
Encoding resultEncoding(const Descriptor& descriptor, const Sampling& sampling);
/// "float4", "uchar2" or "unsigned int", for such a format.
std::string cudaTypeName(Format format);

/// The arguments of a call as C++ expressions.
struct FetchArguments {
    std::string object;
    std::array<std::string, 3> at;
    std::string index;
    std::string lod;
    std::array<std::string, 3> dx;
    std::array<std::string, 3> dy;
};

std::string fetchExpression(const Descriptor& descriptor, const Sampling& sampling, const FetchArguments& arguments);
/// "tex2D<float4>(tex, 1.5f, 2.0f)".
std::string fetchExpression(const Descriptor& descriptor, const Sampling& sampling, const FetchPoint& point);

} // namespace tb
