#include "import/GridChoice.h"

#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using MaybeGrid = std::optional<SliceGrid>;

MaybeGrid gridOfCells(Extent picture, size_t width, size_t height)
{
    if (width == 0 || height == 0 || picture.width % width != 0 || picture.height % height != 0)
        return std::nullopt;
    return SliceGrid::full(picture.width / width, picture.height / height);
}

/// The grid of exactly `count` square cells.
MaybeGrid gridOfSquares(Extent picture, size_t count)
{
    const auto side = static_cast<size_t>(std::llround(std::sqrt(picture.width * picture.height / count)));
    const MaybeGrid grid = gridOfCells(picture, side, side);
    return grid && side > 1 && grid->slices == count ? grid : std::nullopt;
}

/// The grid of as many square cells as they have texels along a side.
MaybeGrid gridOfCube(Extent picture)
{
    const auto side = static_cast<size_t>(std::llround(std::cbrt(picture.width * picture.height)));
    return side * side * side == picture.width * picture.height ? gridOfSquares(picture, side) : std::nullopt;
}

/// Settles how one picture becomes a volume or layers.
class GridChooser {
public:
    GridChooser(const ImportRequest& request, const SourceFile& file)
        : m_name(file.name()), m_picture(orientedSize(file.decoder.descriptor.size(), file.decoder.orientation)),
          m_isVolume(request.shape == Shape::ThreeD), m_count(request.layers)
    {
        if (m_isVolume)
            m_count = request.size.size() == 3 ? std::optional(request.size[2]) : std::nullopt;
        if (request.size.size() > 1)
            m_bySize = gridOfCells(m_picture, request.size[0], request.size[1]);

        const size_t shorter = std::min(m_picture.width, m_picture.height);
        if (const MaybeGrid strip = gridOfCells(m_picture, shorter, shorter); strip && shorter > 1 && strip->slices > 1)
            m_readings.push_back(*strip);
        // Few volumes are flat, whereas many a layer has the size of a grid: 512x512, say.
        if (const MaybeGrid cube = gridOfCube(m_picture); cube && m_isVolume && !cube->isStrip() && isCompact())
            m_readings.push_back(*cube);
    }

    Result<MaybeGrid> choose() const
    {
        if (m_count && *m_count <= 1)
            return MaybeGrid();
        if (m_bySize == kWholePicture && !(m_isVolume && m_count))
            return MaybeGrid();
        return m_count ? chooseForCount(*m_count) : chooseWithoutCount();
    }

private:
    bool isCompact() const
    {
        return m_picture.width <= 2 * m_picture.height && m_picture.height <= 2 * m_picture.width;
    }
    std::string_view noun() const { return m_isVolume ? "slice" : "layer"; }

    Result<MaybeGrid> chooseWithoutCount() const
    {
        if (m_bySize) {
            const bool agrees = m_readings.empty() ? m_isVolume || m_bySize->isStrip()
                                                   : std::ranges::count(m_readings, *m_bySize) > 0 ||
                                                         (m_bySize->isStrip() && !isCompact());
            if (agrees)
                return m_bySize;
            std::vector<SliceGrid> readings{*m_bySize};
            readings.insert(readings.end(), m_readings.begin(), m_readings.end());
            return refuse(readings);
        }
        // Many an ordinary picture is two squares wide.
        if (!m_isVolume && (m_readings.empty() || isCompact()))
            return MaybeGrid();
        if (m_readings.size() == 1 && m_readings.front().slices > 2)
            return MaybeGrid(m_readings.front());
        return refuse(m_readings);
    }

    Result<MaybeGrid> chooseForCount(size_t count) const
    {
        if (m_bySize && m_bySize->endsInLastRow(count) && (m_bySize->rows > 1 || m_bySize->slices == count))
            return MaybeGrid(SliceGrid{m_bySize->columns, m_bySize->rows, count});
        if (const MaybeGrid squares = gridOfSquares(m_picture, count)) {
            if (m_isVolume || (squares->isStrip() && !isCompact()))
                return squares;
            return refuse({*squares});
        }
        if (const MaybeGrid table = lookupTableStrip(m_picture); table && m_isVolume && m_bySize != kWholePicture)
            return table;
        const bool isWide = m_picture.width > m_picture.height;
        if (!isCompact() && (isWide ? m_picture.width : m_picture.height) % count == 0 && m_readings.empty())
            return refuse({isWide ? SliceGrid::full(count, 1) : SliceGrid::full(1, count)});
        if (m_isVolume || (!isCompact() && !m_readings.empty()))
            return refuse(m_readings);
        return MaybeGrid();
    }

    Failure refuse(const std::vector<SliceGrid>& readings) const
    {
        std::vector<std::string> texts;
        texts.reserve(readings.size());
        for (const SliceGrid grid : readings) {
            texts.push_back(fmt::format("{} of {}x{}", describeGrid(grid, noun()), m_picture.width / grid.columns,
                                        m_picture.height / grid.rows));
        }
        const std::string cause = texts.empty()
                                      ? fmt::format("and nothing tells where its {}s lie", noun())
                                      : fmt::format("which may be {}, or one {}", join(texts, ", or "), noun());
        return fail(ErrorKind::BadArgument,
                    Remedy{Setting::SliceGrid, readings.empty() ? "COLUMNSxROWS" : gridText(readings.front())},
                    "{} is {}x{}, {}. A grid of 1x1 keeps it whole.", m_name, m_picture.width, m_picture.height, cause);
    }

    std::string m_name;
    Extent m_picture;
    bool m_isVolume;
    std::optional<size_t> m_count;     ///< Of the slices or layers that were asked for.
    MaybeGrid m_bySize;                ///< Whose cells have the size that was asked for.
    std::vector<SliceGrid> m_readings; ///< That the proportions suggest.
};

} // namespace

Result<std::optional<SliceGrid>> chooseGrid(const ImportRequest& request, const std::vector<SourceFile>& files,
                                            Notes& notes)
{
    if (request.grid == kWholePicture)
        return MaybeGrid();
    if (MaybeGrid grid = request.grid) {
        // A depth that ends within the last row tells which cells are empty.
        if (files.size() == 1 && request.size.size() == 3 && grid->rows > 1 && grid->endsInLastRow(request.size[2]) &&
            grid == SliceGrid::full(grid->columns, grid->rows))
            grid->slices = request.size[2];
        return grid;
    }
    const bool wantsSeveral =
        request.shape ? request.shape == Shape::ThreeD || request.shape == Shape::TwoDLayered : request.layers > 1U;
    const SourceFile& file = files.front();
    if (!wantsSeveral || files.size() > 1 || file.decoder.descriptor.shape() != Shape::TwoD)
        return MaybeGrid();
    const MaybeGrid grid = TB_TRY(GridChooser(request, file).choose());
    if (grid) {
        notes.push_back(fmt::format("{} is read as {}.", file.name(),
                                    describeGrid(*grid, request.shape == Shape::ThreeD ? "slice" : "layer")));
    }
    return grid;
}

std::optional<SliceGrid> lookupTableStrip(Extent picture)
{
    const MaybeGrid grid = gridOfCube(picture);
    return grid && grid->isStrip() ? grid : std::nullopt;
}

} // namespace tb
