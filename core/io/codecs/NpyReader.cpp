#include "io/codecs/Codecs.h"
#include "io/codecs/NpyHeader.h"
#include "texel/Storage.h"

#include <algorithm>

namespace tb {
namespace {

struct NpyAxis {
    size_t length = 1;
    size_t stride = 0; ///< In bytes.
};

/// The file's axes in the order of packed texels: layer or slice, face, row, column, channel.
using NpyAxes = std::array<NpyAxis, 5>;
enum NpyAxisIndex : std::uint8_t { NpyLayer, NpyFace, NpyRow, NpyColumn, NpyChannel };

NpyAxes locateNpyAxes(const NpyHeader& header, const std::string& letters)
{
    NpyAxes axes{};
    size_t stride = header.scalar.bytes;
    for (size_t step = 0; step < letters.size(); ++step) {
        const size_t index = header.fortranOrder ? step : letters.size() - 1 - step;
        if (header.shape[index] > 1)
            axes[letters[index] == 'd' ? 0 : std::string_view("nfhwc").find(letters[index])] = {header.shape[index],
                                                                                                stride};
        stride *= header.shape[index];
    }
    return axes;
}

bool isInPackedOrder(const NpyAxes& axes)
{
    size_t previous = kOverflowedSize;
    return std::ranges::all_of(axes, [&](const NpyAxis& axis) {
        return axis.length == 1 || axis.stride < std::exchange(previous, axis.stride);
    });
}

/// Brings the scalars of a box into packed order, widening row by row.
Narrowed gatherNpyBox(const std::byte* from, const NpyAxes& axes, const StoredFormat& stored, std::byte* to)
{
    const size_t columns = axes[NpyColumn].length;
    const size_t scalarBytes = stored.texelBytes / axes[NpyChannel].length;
    const size_t outRowBytes = columns * stored.format.plane(0).bytes;
    std::vector<std::byte> unwidened(stored.widen ? columns * stored.texelBytes : 0);
    Narrowed narrowed;
    for (size_t image = 0; image < axes[NpyLayer].length * axes[NpyFace].length; ++image) {
        for (size_t y = 0; y < axes[NpyRow].length; ++y, to += outRowBytes) {
            const std::byte* row = from + image / axes[NpyFace].length * axes[NpyLayer].stride +
                                   image % axes[NpyFace].length * axes[NpyFace].stride + y * axes[NpyRow].stride;
            std::byte* out = stored.widen ? unwidened.data() : to;
            for (size_t x = 0; x < columns; ++x) {
                for (size_t c = 0; c < axes[NpyChannel].length; ++c, out += scalarBytes)
                    texel::copyElement(out, row + x * axes[NpyColumn].stride + c * axes[NpyChannel].stride,
                                       static_cast<int>(scalarBytes));
            }
            if (stored.widen)
                narrowed += stored.widen(unwidened.data(), to, columns);
        }
    }
    return narrowed;
}

/// For channel-first and Fortran order. The file is cut along its slowest axis other than the channels, so that each
/// piece is one run of the file, or one for each channel, and a box of the array.
Result<void> decodeTransposedNpy(const InputFile& file, size_t start, const NpyAxes& axes, const StoredFormat& stored,
                                 const TexelSink& sink)
{
    const auto cut = static_cast<size_t>(
        std::ranges::max_element(axes.begin(), axes.begin() + NpyChannel, {}, &NpyAxis::stride) - axes.begin());
    const size_t stride = std::max<size_t>(axes[cut].stride, 1);
    const size_t runs = axes[NpyChannel].stride > axes[cut].stride ? axes[NpyChannel].length : 1;
    const bool canCut = cut != NpyFace || axes[NpyLayer].length == 1;
    const size_t step =
        canCut ? std::clamp<size_t>(kStreamSlabBytes / 2 / (stride * runs), 1, axes[cut].length) : axes[cut].length;
    const HostBuffer input = TB_TRY(HostBuffer::allocate(step * stride * runs));
    const HostBuffer output =
        TB_TRY(HostBuffer::allocate(input.size() / stored.texelBytes * stored.format.plane(0).bytes));

    for (size_t first = 0; first < axes[cut].length; first += step) {
        NpyAxes box = axes;
        box[cut].length = std::min(step, axes[cut].length - first);
        const size_t runBytes = box[cut].length * stride;
        for (size_t run = 0; run < runs; ++run)
            TB_TRY(file.read(start + run * axes[NpyChannel].stride + first * stride,
                             input.bytes().subspan(run * runBytes, runBytes)));
        if (runs > 1)
            box[NpyChannel].stride = runBytes;
        sink.countNarrowed(gatherNpyBox(input.data(), box, stored, output.data()));

        const auto startAlong = [&](size_t axis) { return axis == cut ? first : 0; };
        const Region region{0,
                            startAlong(NpyColumn),
                            startAlong(NpyRow),
                            startAlong(NpyLayer) * axes[NpyFace].length + startAlong(NpyFace),
                            {box[NpyColumn].length, box[NpyRow].length, box[NpyLayer].length * box[NpyFace].length}};
        TB_TRY(sink.write(region, output.bytes().first(packedBytes(stored.format, region.size))));
    }
    return {};
}

Shape shapeOfNpyAxes(const std::string& letters)
{
    const auto has = [&](char axis) { return letters.find(axis) != std::string::npos; };
    if (has('d'))
        return Shape::ThreeD;
    if (has('f'))
        return has('n') ? Shape::CubemapLayered : Shape::Cubemap;
    if (has('h'))
        return has('n') ? Shape::TwoDLayered : Shape::TwoD;
    return has('n') ? Shape::OneDLayered : Shape::OneD;
}

Result<Decoder> openNpy(const InputFile& file, const ReadOptions& options)
{
    NpyHeader header = TB_TRY(readNpyHeader(file));
    Decoder decoder;
    const std::string letters = TB_TRY(chooseNpyAxes(header.shape, options.npyAxes, options.shape, decoder.notes));
    const NpyAxes axes = locateNpyAxes(header, letters);
    header.scalar.channels = axes[NpyChannel].length;
    const StoredFormat stored = TB_TRY(storedAsScalars(header.scalar));
    if (!stored.note.empty())
        decoder.notes.push_back(stored.note);

    const Extent size{axes[NpyColumn].length, axes[NpyRow].length, axes[NpyLayer].length};
    decoder.descriptor = Descriptor::of(shapeOfNpyAxes(letters), size, size.depth, stored.format);
    decoder.tags = header.isBool ? Tags{} : plainDataTags(stored.format);
    Provenance& source = decoder.tags.source;
    source.axes = letters;
    source.channels = header.scalar.channels == 3 ? 3 : 0;
    if (header.isBool || header.scalar.bytes == 8)
        source.type = header.isBool ? "b1" : fmt::format("{}8", stored.format.row().name.front());
    decoder.decode = [=, whole = wholeLevel(decoder.descriptor), start = header.dataOffset](const InputFile& input,
                                                                                            const TexelSink& sink) {
        return isInPackedOrder(axes) ? decodeStored(input, sink, stored, whole, {start})
                                     : decodeTransposedNpy(input, start, axes, stored, sink);
    };
    return decoder;
}

} // namespace

Reader npyReader()
{
    return {"NumPy", {".npy"}, [](std::string_view head) { return head.starts_with(kNpyMagic); }, openNpy};
}

} // namespace tb
