#include "io/CubeLayout.h"

#include "base/Text.h"

#include <bit>

namespace tb {
namespace {

struct LayoutRow {
    std::string_view name;
    std::string_view phrase;
    size_t columns;
    size_t rows;
    std::array<LayoutCell, kFaces> cells;
};

constexpr std::array<LayoutRow, kCubeLayouts.size()> kLayoutRows{{
    {"faces", "separate faces", 1, 1, {}},
    {"h-cross", "a horizontal cross", 4, 3, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}}},
    {"v-cross", "a vertical cross", 3, 4, {{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3, texel::kHalfTurn}}}},
    {"h-strip", "a horizontal strip", 6, 1, {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}}},
    {"v-strip", "a vertical strip", 1, 6, {{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}}},
    {"3x2", "a 3x2 grid", 3, 2, {{{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}}}},
    {"equirect", "a panorama", 4, 2, {}},
    {"octahedral", "an octahedral map", 2, 2, {}},
}};

const LayoutRow& layoutRow(CubeLayout layout)
{
    return kLayoutRows[static_cast<size_t>(layout)];
}

} // namespace

std::string_view layoutName(CubeLayout layout)
{
    return layoutRow(layout).name;
}

std::string_view layoutPhrase(CubeLayout layout)
{
    return layoutRow(layout).phrase;
}

Result<CubeLayout> parseLayout(std::string_view text)
{
    std::vector<std::string> names;
    for (const CubeLayout layout : kCubeLayouts) {
        if (toLower(text) == layoutName(layout))
            return layout;
        names.emplace_back(layoutName(layout));
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a cube layout. The layouts are {}.", text,
                joinAsSentence(names));
}

Extent layoutSize(CubeLayout layout, size_t side)
{
    return {layoutRow(layout).columns * side, layoutRow(layout).rows * side, 1};
}

size_t levelsInLayout(CubeLayout layout, size_t side)
{
    return isProjection(layout) ? static_cast<size_t>(std::bit_width(side))
                                : static_cast<size_t>(std::countr_zero(side)) + 1;
}

std::optional<CubeLayout> layoutFromProportions(size_t width, size_t height)
{
    for (const CubeLayout layout : kCubeLayouts) {
        if (width != height && layoutSize(layout, width / layoutRow(layout).columns) == Extent{width, height, 1})
            return layout;
    }
    if (width > height && width + 1 >= 2 * height && width <= 2 * height + 1)
        return CubeLayout::Equirect;
    return std::nullopt;
}

LayoutCell layoutCell(CubeLayout layout, size_t face)
{
    return layoutRow(layout).cells[face];
}

} // namespace tb
