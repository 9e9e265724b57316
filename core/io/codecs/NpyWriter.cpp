#include "io/codecs/Codecs.h"

#include <algorithm>
#include <cstring>

namespace tb {
namespace {

/// A letter for each axis: those of the file that the array came from, or else all that it has, in packed order.
std::string npyAxesOf(const TexelSource& source)
{
    if (!source.tags.source.axes.empty())
        return source.tags.source.axes;
    const Shape shape = source.descriptor.shape();
    return fmt::format("{}{}{}{}w{}", isLayered(shape) ? "n" : "", isCube(shape) ? "f" : "",
                       shape == Shape::ThreeD ? "d" : "", isOneDimensional(shape) ? "" : "h",
                       source.descriptor.format.channels() > 1 ? "c" : "");
}

struct WrittenAxis {
    size_t length;
    size_t stride; ///< In the packed bytes of the array.
};

std::vector<WrittenAxis> writtenNpyAxes(const TexelSource& source)
{
    const Descriptor& descriptor = source.descriptor;
    const PackedLayout layout = packedLayout(descriptor.format, descriptor.size());
    const auto channels = static_cast<size_t>(descriptor.format.channels());
    const size_t texelBytes = descriptor.format.plane(0).bytes;
    const std::array<WrittenAxis, 6> all{{{descriptor.layers(), layout.imageBytes * imagesPerLayer(descriptor.shape())},
                                          {kFaces, layout.imageBytes},
                                          {descriptor.size().depth, layout.imageBytes},
                                          {descriptor.size().height, layout.planes[0].rowBytes},
                                          {descriptor.width, texelBytes},
                                          {source.tags.source.channels == 3 ? 3 : channels, texelBytes / channels}}};
    std::vector<WrittenAxis> axes;
    for (const char letter : npyAxesOf(source))
        axes.push_back(all.at(std::string_view("nfdhwc").find(letter)));
    return axes;
}

/// Writes the elements of packed texels in the order of `axes`, as the file's type.
class NpyElements {
public:
    NpyElements(OutputFile& file, const TexelSource& source)
        : m_file(file), m_encoding(source.descriptor.format.encoding()),
          m_bytes(source.descriptor.format.plane(0).bytes / static_cast<size_t>(source.descriptor.format.channels())),
          m_widens(source.tags.source.type.ends_with('8'))
    {
    }

    Result<void> write(const std::byte* from, std::span<const WrittenAxis> axes)
    {
        for (size_t index = 0; index < axes.front().length; ++index, from += axes.front().stride) {
            if (axes.size() > 1)
                TB_TRY(write(from, axes.subspan(1)));
            else if (append(from); m_pending.size() >= kMiB)
                TB_TRY(flush());
        }
        return {};
    }

    Result<void> flush() { return m_file.write(std::exchange(m_pending, {})); }

private:
    template <class Narrow, class Wide>
    void appendWidened(const std::byte* element)
    {
        Narrow narrow{};
        std::memcpy(&narrow, element, sizeof narrow);
        const Wide wide = narrow;
        m_pending.append(reinterpret_cast<const char*>(&wide), sizeof wide);
    }

    void append(const std::byte* element)
    {
        if (!m_widens)
            m_pending.append(reinterpret_cast<const char*>(element), m_bytes);
        else if (m_encoding == Encoding::F32)
            appendWidened<float, double>(element);
        else if (m_encoding == Encoding::I32)
            appendWidened<std::int32_t, std::int64_t>(element);
        else
            appendWidened<std::uint32_t, std::uint64_t>(element);
    }

    OutputFile& m_file;
    Encoding m_encoding;
    size_t m_bytes;
    bool m_widens;
    std::string m_pending;
};

Result<void> writeNpyHeader(OutputFile& file, const TexelSource& source, const std::vector<WrittenAxis>& axes)
{
    const Format format = source.descriptor.format;
    const char integerKind = texel::hasNegativeCodes(format.encoding()) ? 'i' : 'u';
    const std::string type = !source.tags.source.type.empty()
                                 ? source.tags.source.type
                                 : fmt::format("{}{}", texel::isFloat(format.encoding()) ? 'f' : integerKind,
                                               format.plane(0).bytes / static_cast<size_t>(format.channels()));
    std::vector<size_t> shape;
    std::ranges::transform(axes, std::back_inserter(shape), &WrittenAxis::length);
    constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
    std::string header =
        fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.ends_with('1') ? '|' : '<',
                    type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    // The data starts on a multiple of 64 bytes, after a newline.
    const size_t preamble = kMagicAndVersion.size() + sizeof(std::uint16_t);
    header.resize(roundUp(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    return file.write(fmt::format("{}{}{}{}", kMagicAndVersion, static_cast<char>(header.size() % 256),
                                  static_cast<char>(header.size() / 256), header));
}

Result<void> encodeNpy(OutputFile& file, const TexelSource& source)
{
    std::vector<WrittenAxis> axes = writtenNpyAxes(source);
    TB_TRY(writeNpyHeader(file, source, axes));
    const Format format = source.descriptor.format;
    const Region whole = wholeLevel(source.descriptor);
    const Provenance& provenance = source.tags.source;
    const size_t texelBytes = format.plane(0).bytes;
    const size_t elementBytes = texelBytes / static_cast<size_t>(format.channels());
    std::erase_if(axes, [](const WrittenAxis& axis) { return axis.length == 1; });
    const bool isPacked = std::ranges::is_sorted(axes, std::greater(), &WrittenAxis::stride);
    if (isPacked && provenance.channels != 3 && !provenance.type.ends_with('8'))
        return copyToFile(source, whole, file);

    NpyElements elements(file, source);
    if (isPacked) {
        const size_t channels = provenance.channels == 3 ? 3 : texelBytes / elementBytes;
        TB_TRY(encodeSlabs(source, whole, [&](const Slab&, Bytes bytes) {
            return elements.write(bytes.data(), std::array<WrittenAxis, 2>{{{bytes.size() / texelBytes, texelBytes},
                                                                            {channels, elementBytes}}});
        }));
        return elements.flush();
    }
    const HostBuffer texels = TB_TRY(HostBuffer::allocate(packedBytes(format, whole.size)));
    for (const Slab& slab : splitIntoSlabs(format, whole, kStreamSlabBytes))
        TB_TRY(source.read(slab.region, texels.bytes().subspan(slab.offset, slab.bytes)));
    TB_TRY(elements.write(texels.data(), axes));
    return elements.flush();
}

/// NumPy has no packed type, so the 10-bit codes go into 16-bit integers.
Result<FileStorage> storeAsNpy(const Descriptor& descriptor, const Tags& tags)
{
    const Format format = descriptor.format;
    return FileStorage{format.encoding() == Encoding::Unorm1010102 ? Format(Encoding::U16, 4) : format.decoded(), tags};
}

} // namespace

Encoder npyEncoder()
{
    return {"NumPy", {".npy"}, Encoder::Holds::OneLevel, {.rowsAsStored = true}, storeAsNpy, encodeNpy};
}

} // namespace tb
