#include "measure/BlockSample.h"

#include "measure/Statistics.h"
#include "model/RegionBounds.h"
#include "pixels/PixelWork.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

namespace tb {
namespace {

constexpr size_t kSampledBlockSide = 4;

/// An array's levels, cut into squares of whole blocks. The texels that are left at the edges belong to no tile.
/// Regions here count tiles rather than texels.
class TileGrid {
public:
    TileGrid(const Descriptor& descriptor, size_t side) : m_side(side)
    {
        for (size_t level = 0; side > 0 && level < descriptor.levelCount(); ++level) {
            const Extent size = descriptor.levelExtent(level);
            if (size.width >= side && size.height >= side)
                m_levels.push_back({level, 0, 0, 0, {size.width / side, size.height / side, size.depth}});
        }
    }

    const std::vector<Region>& levels() const { return m_levels; }
    size_t count() const { return tilesBefore(m_levels.size()); }

    /// Tiles are numbered in memory order, level after level.
    size_t numberOf(const Region& tile) const
    {
        const Extent size = m_levels[tile.level].size;
        return tilesBefore(tile.level) + (tile.z * size.height + tile.y) * size.width + tile.x;
    }
    Region tileAt(size_t number) const
    {
        size_t level = 0;
        while (number >= texelsIn(m_levels[level]))
            number -= texelsIn(m_levels[level++]);
        const Extent size = m_levels[level].size;
        return {level, number % size.width, number / size.width % size.height, number / size.width / size.height, {}};
    }
    Region texelsOf(const Region& tiles) const
    {
        return {tiles.level,
                tiles.x * m_side,
                tiles.y * m_side,
                tiles.z,
                {tiles.size.width * m_side, tiles.size.height * m_side, tiles.size.depth}};
    }

private:
    size_t tilesBefore(size_t level) const
    {
        size_t tiles = 0;
        for (size_t each = 0; each < level; ++each)
            tiles += texelsIn(m_levels[each]);
        return tiles;
    }

    size_t m_side;
    std::vector<Region> m_levels;
};

/// Across the images, or else across the longer side.
std::array<Region, 2> halvesOfTiles(const Region& tiles)
{
    const bool isWide = tiles.size.width > tiles.size.height;
    const auto start = tiles.size.depth > 1 ? &Region::z : (isWide ? &Region::x : &Region::y);
    const auto length = tiles.size.depth > 1 ? &Extent::depth : (isWide ? &Extent::width : &Extent::height);
    std::array halves{tiles, tiles};
    halves[0].size.*length /= 2;
    halves[1].size.*length -= halves[0].size.*length;
    halves[1].*start += halves[0].size.*length;
    return halves;
}

/// The tiles with the largest color magnitudes. It measures a thousand cells, and halves whichever part is brightest
/// until that is one tile, so it reads the array less than twice.
Result<std::set<size_t>> brightestTiles(const Texture& texture, const TileGrid& grid, size_t count, PixelWork& work)
{
    const size_t cellTiles = std::max<size_t>(grid.count() / 1024, 1);
    const int channels = texture.tags.colorChannels(texture.array->format().decoded());
    std::vector<Region> unmeasured = grid.levels();
    std::multimap<double, Region, std::greater<>> measured;
    std::set<size_t> found;
    while (found.size() < count) {
        const bool isMeasured = unmeasured.empty();
        const Region tiles = isMeasured ? measured.extract(measured.begin()).mapped() : unmeasured.back();
        if (!isMeasured)
            unmeasured.pop_back();
        if (texelsIn(tiles) > (isMeasured ? 1 : cellTiles)) {
            std::ranges::copy(halvesOfTiles(tiles), std::back_inserter(unmeasured));
        } else if (isMeasured) {
            found.insert(grid.numberOf(tiles));
        } else {
            TB_TRY(work.progress().advance(0, 1));
            const texel::RawStatistics statistics = TB_TRY(gatherStatistics(texture, grid.texelsOf(tiles), {}, work));
            double magnitude = 0;
            for (const texel::ChannelSums& sums : std::span(statistics.sums, static_cast<size_t>(channels)))
                magnitude =
                    sums.nans + sums.infinities > 0 ? INFINITY : std::max({magnitude, sums.highest, -sums.lowest});
            measured.emplace(magnitude, tiles);
        }
    }
    return found;
}

/// One tile from each of `count` equal runs of those that are not `taken`. Its place in the run is random, so that no
/// pattern in the picture keeps step with it, and the same each time.
std::vector<size_t> spreadTiles(const TileGrid& grid, size_t count, const std::set<size_t>& taken)
{
    std::minstd_rand random;
    const size_t free = grid.count() - taken.size();
    std::vector<size_t> numbers(count);
    auto nextTaken = taken.begin();
    size_t skipped = 0;
    for (size_t run = 0; run < count; ++run) {
        const size_t first = run * free / count;
        const size_t rank = first + random() % ((run + 1) * free / count - first);
        for (; nextTaken != taken.end() && *nextTaken <= rank + skipped; ++nextTaken)
            ++skipped;
        numbers[run] = rank + skipped;
    }
    return numbers;
}

/// Lays regions of one size out row by row. They fill the last row.
Result<Texture> mosaicOf(const Texture& texture, const std::vector<Region>& pieces, size_t columns, PixelWork& work)
{
    const Extent size = pieces.front().size;
    const ArrayPtr mosaic = TB_TRY(
        work.temporary(texture.array->format(), {columns * size.width, pieces.size() / columns * size.height, 1}));
    for (size_t index = 0; index < pieces.size(); ++index) {
        if (index % columns == 0)
            TB_TRY(work.progress().advance(static_cast<double>(index), static_cast<double>(pieces.size())));
        const Region place{0, index % columns * size.width, index / columns * size.height, 0, size};
        TB_TRY(work.device().copy({texture.array.get(), pieces[index]}, {mosaic.get(), place}, {.logged = false}));
    }
    return Texture{mosaic, texture.tags};
}

} // namespace

Result<std::vector<BlockStratum>> sampleBlocks(const Texture& texture, PixelWork& work)
{
    // Two cores encode a million texels of BC7 in a second. A GPU is far faster, but each copy costs it a wait.
    const bool isOnHost = work.device().info().computesOnHost();
    const size_t spreadColumns = isOnHost ? 128 : 64;
    constexpr size_t kBrightColumns = 16;
    const Extent size = texture.descriptor().levelExtent(0);
    const size_t side = std::min({isOnHost ? kSampledBlockSide : 64, size.width, size.height});
    const TileGrid grid(texture.descriptor(), side - side % kSampledBlockSide);
    std::vector<BlockStratum> strata;
    if (grid.count() <= 3 * spreadColumns * spreadColumns)
        return strata;

    const auto add = [&](const auto& numbers, size_t columns, size_t standsFor) -> Result<void> {
        std::vector<Region> pieces;
        pieces.reserve(numbers.size());
        for (const size_t number : numbers)
            pieces.push_back(grid.texelsOf(grid.tileAt(number)));
        const Texture mosaic = TB_TRY(mosaicOf(texture, pieces, columns, work));
        strata.push_back({mosaic, static_cast<double>(standsFor) / static_cast<double>(grid.count())});
        return {};
    };
    std::set<size_t> bright;
    if (texel::isFloat(texture.array->format().decoded().encoding())) {
        bright = TB_TRY(brightestTiles(texture, grid, kBrightColumns * kBrightColumns, work));
        TB_TRY(add(bright, kBrightColumns, bright.size()));
    }
    TB_TRY(add(spreadTiles(grid, spreadColumns * spreadColumns, bright), spreadColumns, grid.count() - bright.size()));
    return strata;
}

Result<Texture> thinnedImage(const Texture& texture, size_t image, Extent box, PixelWork& work)
{
    const Region whole = wholeImages(texture.descriptor(), 0, image);
    const Extent size = whole.size;
    const double scale = std::min(static_cast<double>(box.width) / static_cast<double>(size.width),
                                  static_cast<double>(box.height) / static_cast<double>(size.height));
    if (scale >= 1)
        return mosaicOf(texture, {whole}, 1, work);
    const auto starts = [scale](size_t length) {
        const size_t blocks = length / kSampledBlockSide;
        std::vector<size_t> places(std::max<size_t>(static_cast<size_t>(static_cast<double>(blocks) * scale), 1));
        for (size_t index = 0; index < places.size(); ++index)
            places[index] = (2 * index + 1) * blocks / (2 * places.size()) * kSampledBlockSide;
        return places;
    };
    const Extent block{std::min(size.width, kSampledBlockSide), std::min(size.height, kSampledBlockSide), 1};
    const std::vector<size_t> columns = starts(size.width);
    std::vector<Region> pieces;
    for (const size_t y : starts(size.height)) {
        for (const size_t x : columns)
            pieces.push_back({0, x, y, image, block});
    }
    return mosaicOf(texture, pieces, columns.size(), work);
}

} // namespace tb
