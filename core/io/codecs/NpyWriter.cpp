#include "io/codecs/Codecs.h"

namespace tb {
namespace {

/// NumPy's name of the channel type: "<f4".
std::string npyTypeOf(Format format)
{
    const size_t bytes = format.plane(0).bytes / static_cast<size_t>(format.channels());
    const char integerKind = texel::hasNegativeCodes(format.encoding()) ? 'i' : 'u';
    return fmt::format("{}{}{}", bytes == 1 ? '|' : '<', texel::isFloat(format.encoding()) ? 'f' : integerKind, bytes);
}

/// [layer][face][depth][height][width][channel], without the axes that the array lacks.
std::string npyShapeOf(const Descriptor& descriptor)
{
    const Shape shape = descriptor.shape();
    std::vector<std::string> axes;
    const auto add = [&](bool present, size_t length) {
        if (present)
            axes.push_back(std::to_string(length));
    };
    add(isLayered(shape), descriptor.layers());
    add(isCube(shape), kFaces);
    add(shape == Shape::ThreeD, descriptor.depth);
    add(!isOneDimensional(shape), descriptor.height);
    add(true, descriptor.width);
    add(descriptor.format.channels() > 1, static_cast<size_t>(descriptor.format.channels()));
    return fmt::format("({}{})", join(axes, ", "), axes.size() == 1 ? "," : "");
}

Result<void> encodeNpy(OutputFile& file, const TexelSource& source)
{
    constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}",
                                     npyTypeOf(source.descriptor.format), npyShapeOf(source.descriptor));
    // The data starts on a multiple of 64 bytes, after a newline.
    const size_t preamble = kMagicAndVersion.size() + sizeof(std::uint16_t);
    header.resize(roundUp(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    TB_TRY(file.write(fmt::format("{}{}{}{}", kMagicAndVersion, static_cast<char>(header.size() % 256),
                                  static_cast<char>(header.size() / 256), header)));
    return copyToFile(source, wholeLevel(source.descriptor), file);
}

/// NumPy has no packed type, so the 10-bit codes go into 16-bit integers.
Result<Format> npyStoredFormat(Format format, const Tags& /*tags*/)
{
    return format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::U16, 4) : format.decoded();
}

} // namespace

Encoder npyEncoder()
{
    return {"NumPy", {".npy"}, Encoder::Holds::OneLevel, Encoder::Expects::Anything, npyStoredFormat, encodeNpy};
}

} // namespace tb
