#include "io/SliceGrid.h"

#include "io/Registry.h"
#include "model/Geometry.h"

#include <algorithm>

namespace tb {
namespace {

/// A grid as it lies in a file whose picture is still to be turned.
struct StoredGrid {
    SliceGrid upright;
    texel::Orientation turn;
    Extent cellSize; ///< As stored.

    Region cell(size_t slice) const
    {
        const texel::Int3 at = turn.sourceOf(forKernels({slice % upright.columns, slice / upright.columns, 0}),
                                             forKernels({upright.columns, upright.rows, 1}));
        return {0, at.x * cellSize.width, at.y * cellSize.height, 0, cellSize};
    }
};

Result<void> forwardCells(const StoredGrid& grid, Format format, const Region& piece, Bytes bytes,
                          const TexelSink& sink)
{
    const Extent largest{std::min(grid.cellSize.width, piece.size.width),
                         std::min(grid.cellSize.height, piece.size.height), 1};
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(packedBytes(format, largest)));
    for (size_t slice = 0; slice < grid.upright.slices; ++slice) {
        const Region cell = grid.cell(slice);
        const Region shared = sharedRectangle(cell, piece);
        if (shared.size.width == 0 || shared.size.height == 0 || !sink.wants(0, slice))
            continue;
        // The piece is only read.
        copyBox(format, shared.size,
                packedStorage(format, piece.size, const_cast<std::byte*>(bytes.data()),
                              {0, shared.x - piece.x, shared.y - piece.y, 0, {}}),
                packedStorage(format, shared.size, buffer.data()));
        TB_TRY(sink.write({0, shared.x - cell.x, shared.y - cell.y, slice, shared.size},
                          Bytes(buffer.data(), packedBytes(format, shared.size))));
    }
    return {};
}

} // namespace

Region SliceGrid::cell(size_t slice, Extent size) const
{
    return {0, slice % columns * size.width, slice / columns * size.height, 0, {size.width, size.height, 1}};
}

std::string gridText(SliceGrid grid)
{
    return fmt::format("{}x{}{}", grid.columns, grid.rows,
                       grid.slices == grid.columns * grid.rows ? "" : fmt::format(":{}", grid.slices));
}

Result<SliceGrid> parseSliceGrid(std::string_view text)
{
    constexpr std::string_view kTimes = "×";
    std::string plain(text);
    if (const size_t at = plain.find(kTimes); at != std::string::npos)
        plain.replace(at, kTimes.size(), "x");
    const std::vector<std::string> halves = split(plain, ":");
    const std::vector<std::string> sides = split(halves.front(), "xX");
    const size_t columns = parseUnsigned(sides.front()).value_or(0);
    const size_t rows = parseUnsigned(sides.back()).value_or(0);
    const size_t cells = checkedProduct(columns, rows);
    const size_t slices = halves.size() == 1 ? cells : parseUnsigned(halves.back()).value_or(0);
    if (halves.size() > 2 || sides.size() != 2 || cells == 0 || slices == 0) {
        return fail(ErrorKind::BadArgument,
                    "\"{}\" is not a grid: give COLUMNSxROWS, as in 8x8, or 4x3:10 where 10 of the cells are filled.",
                    text);
    }
    if (cells > kLargestFileExtent)
        return fail(ErrorKind::BadArgument, "A grid has at most {} cells.", kLargestFileExtent);
    if (slices > cells)
        return fail(ErrorKind::BadArgument, "A grid of {} by {} has {}, not {}.", columns, rows, counted(cells, "cell"),
                    slices);
    return SliceGrid{columns, rows, slices};
}

std::string describeGrid(SliceGrid grid, std::string_view noun)
{
    if (grid.isStrip())
        return fmt::format("a {} strip of {}", grid.rows == 1 ? "horizontal" : "vertical", counted(grid.slices, noun));
    return fmt::format("a grid of {} by {} with {}", grid.columns, grid.rows, counted(grid.slices, noun));
}

SliceGrid compactGrid(size_t slices)
{
    size_t least = 1;
    while (least * least < slices)
        ++least;
    for (size_t columns = least; columns * columns <= 4 * slices; ++columns) {
        if (slices % columns == 0)
            return SliceGrid::full(columns, slices / columns);
    }
    return {least, divideRoundingUp(slices, least), slices};
}

Region sharedRectangle(const Region& a, const Region& b)
{
    const size_t left = std::max(a.x, b.x);
    const size_t top = std::max(a.y, b.y);
    const size_t right = std::max(left, std::min(a.x + a.size.width, b.x + b.size.width));
    const size_t bottom = std::max(top, std::min(a.y + a.size.height, b.y + b.size.height));
    return {0, left, top, 0, {right - left, bottom - top, 1}};
}

Result<void> cutIntoSlices(SourceFile& file, SliceGrid grid)
{
    Decoder& decoder = file.decoder;
    const Descriptor picture = decoder.descriptor;
    const Extent size = picture.levelExtent(0);
    const bool isTurned = decoder.orientation.transposed;
    const size_t across = isTurned ? grid.rows : grid.columns;
    const size_t down = isTurned ? grid.columns : grid.rows;
    if (size.depth > 1)
        return fail(ErrorKind::BadArgument, "A grid cuts one picture, and {} has {}.", file.name(), size.depth);
    if (size.width % across != 0 || size.height % down != 0) {
        return fail(ErrorKind::BadArgument, "{} is {}x{}, which does not divide into {} and {}.", file.name(),
                    isTurned ? size.height : size.width, isTurned ? size.width : size.height,
                    counted(grid.columns, "column"), counted(grid.rows, "row"));
    }
    const StoredGrid stored{grid, decoder.orientation, {size.width / across, size.height / down, 1}};
    TB_TRY(attempting(fmt::format("cut {} into slices", file.name()),
                      checkRegion(picture, {0, 0, 0, 0, stored.cellSize})));

    decoder.descriptor =
        Descriptor::of(Shape::ThreeD, {stored.cellSize.width, stored.cellSize.height, grid.slices}, 1, picture.format);
    decoder.hasFlags = false;
    decoder.unusableMipLevels = std::max(decoder.unusableMipLevels, picture.mipLevels > 1 ? picture.mipLevels : 0);
    decoder.tags = withoutGrid(std::move(decoder.tags));
    if (grid.slices < grid.columns * grid.rows)
        decoder.tags.source.omitted.push_back({Omission::Kind::Unchosen, "the cells that were not loaded"});
    decoder.decode = [stored, format = picture.format, whole = decoder.decode](const InputFile& input,
                                                                               const TexelSink& sink) {
        const auto write = [&](const Region& piece, Bytes bytes) {
            return piece.level == 0 ? forwardCells(stored, format, piece, bytes, sink) : Result<void>();
        };
        return whole(input, {write, [](size_t level, size_t /*image*/) { return level == 0; }, sink.countNarrowed});
    };
    return {};
}

} // namespace tb
