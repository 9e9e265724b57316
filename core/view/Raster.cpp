#include "view/Raster.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace tb {
namespace {

constexpr int kGlyphColumns = 5;
constexpr int kGlyphRows = 7;
constexpr int kGlyphAdvance = 6;

/// The characters that annotations use, each followed by its rows.
constexpr std::string_view kGlyphs[] = {
    "0 .###. #...# #..## #.#.# ##..# #...# .###.", "1 ..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
    "2 .###. #...# ....# ..##. .#... #.... #####", "3 ####. ....# ....# .###. ....# ....# ####.",
    "4 #..#. #..#. #..#. ##### ...#. ...#. ...#.", "5 ##### #.... ####. ....# ....# #...# .###.",
    "6 .###. #.... #.... ####. #...# #...# .###.", "7 ##### ....# ...#. ...#. ..#.. ..#.. ..#..",
    "8 .###. #...# #...# .###. #...# #...# .###.", "9 .###. #...# #...# .#### ....# ....# .###.",
    "+ ..... ..#.. ..#.. ##### ..#.. ..#.. .....", "- ..... ..... ..... ##### ..... ..... .....",
    ". ..... ..... ..... ..... ..... .##.. .##..", ", ..... ..... ..... ..... .##.. ..#.. .#...",
    "/ ....# ....# ...#. ..#.. .#... #.... #....", "w ..... ..... #...# #...# #.#.# #.#.# .#.#.",
    ": ..... .##.. .##.. ..... .##.. .##.. .....", "A ..#.. .#.#. #...# #...# ##### #...# #...#",
    "B ####. #...# #...# ####. #...# #...# ####.", "G .#### #.... #.... #..## #...# #...# .###.",
    "R ####. #...# #...# ####. #.#.. #..#. #...#", "M #...# ##.## #.#.# #.#.# #...# #...# #...#",
    "N #...# ##..# ##..# #.#.# #..## #..## #...#", "X #...# #...# .#.#. ..#.. .#.#. #...# #...#",
    "Y #...# #...# .#.#. ..#.. ..#.. ..#.. ..#..", "Z ##### ....# ...#. ..#.. .#... #.... #####",
    "a ..... ..... .###. ....# .#### #...# .####", "c ..... ..... .#### #.... #.... #.... .####",
    "d ....# ....# .#### #...# #...# #...# .####", "e ..... ..... .###. #...# ##### #.... .####",
    "f ..### .#... ####. .#... .#... .#... .#...", "g ..... .#### #...# #...# .#### ....# .###.",
    "i ..#.. ..... .##.. ..#.. ..#.. ..#.. .###.", "l .##.. ..#.. ..#.. ..#.. ..#.. ..#.. ...##",
    "n ..... ..... ####. #...# #...# #...# #...#", "p ..... ..... ####. #...# ####. #.... #....",
    "t .#... .#... ####. .#... .#... .#... ..###", "v ..... ..... #...# #...# .#.#. .#.#. ..#..",
    "x ..... ..... #...# .#.#. ..#.. .#.#. #...#", "y ..... ..... #...# #...# .#### ....# .###.",
    "z ..... ..... ##### ...#. ..#.. .#... #####", "b #.... #.... ####. #...# #...# #...# ####.",
    "h #.... #.... ####. #...# #...# #...# #...#", "j ...#. ..... ..##. ...#. ...#. #..#. .##..",
    "k #.... #.... #..#. #.#.. ##... #.#.. #..#.", "m ..... ..... ##.#. #.#.# #.#.# #.#.# #.#.#",
    "o ..... ..... .###. #...# #...# #...# .###.", "q ..... ..... .#### #...# .#### ....# ....#",
    "r ..... ..... #.##. ##..# #.... #.... #....", "s ..... ..... .#### #.... .###. ....# ####.",
    "u ..... ..... #...# #...# #...# #...# .####", "C .#### #.... #.... #.... #.... #.... .####",
    "D ####. #...# #...# #...# #...# #...# ####.", "E ##### #.... #.... ####. #.... #.... #####",
    "F ##### #.... #.... ####. #.... #.... #....", "H #...# #...# #...# ##### #...# #...# #...#",
    "I .###. ..#.. ..#.. ..#.. ..#.. ..#.. .###.", "J ....# ....# ....# ....# ....# #...# .###.",
    "K #...# #..#. #.#.. ##... #.#.. #..#. #...#", "L #.... #.... #.... #.... #.... #.... #####",
    "O .###. #...# #...# #...# #...# #...# .###.", "P ####. #...# #...# ####. #.... #.... #....",
    "Q .###. #...# #...# #...# #.#.# #..#. .##.#", "S .#### #.... #.... .###. ....# ....# ####.",
    "T ##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..", "U #...# #...# #...# #...# #...# #...# .###.",
    "V #...# #...# #...# #...# .#.#. .#.#. ..#..", "W #...# #...# #...# #.#.# #.#.# ##.## #...#",
    "( ...#. ..#.. .#... .#... .#... ..#.. ...#.", ") .#... ..#.. ...#. ...#. ...#. ..#.. .#...",
    "_ ..... ..... ..... ..... ..... ..... #####",
};

class Surface {
public:
    Surface(std::span<texel::Pixel> pixels, int width)
        : m_pixels(pixels), m_width(width), m_height(static_cast<int>(pixels.size() / width))
    {
    }

    void fill(const ScreenRect& area, texel::Pixel color) const
    {
        const auto within = [](double position, int limit) {
            return static_cast<int>(std::clamp(std::floor(position + 0.5), 0.0, 1.0 * limit));
        };
        const float opacity = static_cast<float>(color >> 24) / 255;
        for (int y = within(area.top, m_height); y < within(area.bottom, m_height); ++y) {
            for (int x = within(area.left, m_width); x < within(area.right, m_width); ++x) {
                texel::Pixel& pixel = m_pixels[static_cast<size_t>(y) * m_width + x];
                pixel = texel::toPixel(texel::fromPixel(pixel) * (1 - opacity) + texel::fromPixel(color) * opacity);
            }
        }
    }

    void draw(const Annotations::Line& line) const
    {
        const double half = std::floor(line.width) / 2;
        for (size_t index = 1; index < line.points.size(); ++index) {
            const ScreenPoint from = line.points[index - 1];
            const ScreenPoint to = line.points[index];
            const auto steps =
                static_cast<int>(std::ceil(std::min(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)), 1e6)));
            for (int step = 0; step < steps; ++step) {
                const double x = std::lerp(from.x, to.x, 1.0 * step / steps);
                const double y = std::lerp(from.y, to.y, 1.0 * step / steps);
                if (!line.isDashed || step % 9 < 5)
                    fill({x - half, y - half, x + half, y + half}, line.color);
            }
        }
    }

    void draw(const Annotations::Label& label) const
    {
        using Label = Annotations::Label;
        const double width = kGlyphAdvance * static_cast<double>(label.text.size()) - 1;
        ScreenPoint corner{label.at.x + 6, label.at.y + 6};
        if (label.anchor != Label::TopLeft)
            corner = {label.at.x - (label.anchor == Label::Left ? 0 : width) / (label.anchor == Label::Center ? 2 : 1),
                      label.at.y - kGlyphRows / 2.0};
        if (label.style == Label::Tag)
            fill({corner.x - 3, corner.y - 3, corner.x + width + 3, corner.y + kGlyphRows + 3}, 0xa0000000);
        for (const char character : label.text) {
            const auto* glyph = std::ranges::find(kGlyphs, character, [](std::string_view each) { return each[0]; });
            for (int row = 0; row < kGlyphRows && glyph != std::end(kGlyphs); ++row) {
                for (int column = 0; column < kGlyphColumns; ++column) {
                    if ((*glyph)[2 + row * (kGlyphColumns + 1) + column] == '#')
                        fill({corner.x + column, corner.y + row, corner.x + column + 1, corner.y + row + 1},
                             label.color);
                }
            }
            corner.x += kGlyphAdvance;
        }
    }

private:
    std::span<texel::Pixel> m_pixels;
    int m_width;
    int m_height;
};

} // namespace

void rasterize(const Annotations& annotations, std::span<texel::Pixel> pixels, int width)
{
    const Surface surface(pixels, width);
    for (const Annotations::Swatch& swatch : annotations.swatches)
        surface.fill(swatch.area, swatch.color);
    for (const Annotations::Line& line : annotations.lines)
        surface.draw(line);
    for (const Annotations::Label& label : annotations.labels)
        surface.draw(label);
}

} // namespace tb
