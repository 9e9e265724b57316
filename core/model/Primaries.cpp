#include "model/Primaries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

constexpr std::array<NamedPrimaries, 10> kNamedPrimaries{{
    {"sRGB", kSrgbPrimaries, 1, 1},
    {"BT.601 PAL", {0.64F, 0.33F, 0.29F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.3290F}, 5, 2},
    {"BT.601 NTSC", {0.63F, 0.34F, 0.31F, 0.595F, 0.155F, 0.07F, 0.3127F, 0.3290F}, 6, 3},
    {"BT.2020", {0.708F, 0.292F, 0.170F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.3290F}, 9, 4},
    {"CIE XYZ", {1, 0, 0, 1, 0, 0, 1.F / 3, 1.F / 3}, 10, 5},
    {"ACES AP0", {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F}, 0, 6},
    {"ACES AP1", {0.713F, 0.293F, 0.165F, 0.830F, 0.128F, 0.044F, 0.32168F, 0.33767F}, 0, 7},
    {"DCI-P3", {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.314F, 0.351F}, 11, 0},
    {"Display P3", {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.3290F}, 12, 10},
    {"Adobe RGB", {0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.3290F}, 0, 11},
}};

ColorMatrix product(const ColorMatrix& a, const ColorMatrix& b)
{
    ColorMatrix result{};
    for (size_t i = 0; i < 9; ++i)
        result[i / 3][i % 3] = a[i / 3][0] * b[0][i % 3] + a[i / 3][1] * b[1][i % 3] + a[i / 3][2] * b[2][i % 3];
    return result;
}

ColorMatrix diagonal(const ColorVector& v)
{
    return {{{v[0], 0, 0}, {0, v[1], 0}, {0, 0, v[2]}}};
}

ColorMatrix inverse(const ColorMatrix& m)
{
    const auto cofactor = [&](size_t r, size_t c) {
        return m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
               m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
    };
    const double determinant = m[0][0] * cofactor(0, 0) + m[0][1] * cofactor(0, 1) + m[0][2] * cofactor(0, 2);
    ColorMatrix result{};
    for (size_t i = 0; i < 9; ++i)
        result[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
    return result;
}

ColorVector whiteOf(const Primaries& p)
{
    return {double{p[6]} / p[7], 1, (1.0 - p[6] - p[7]) / p[7]};
}

} // namespace

std::span<const NamedPrimaries> namedPrimaries()
{
    return kNamedPrimaries;
}

const NamedPrimaries* findPrimaries(const Primaries& primaries)
{
    const auto* found = std::ranges::find_if(kNamedPrimaries, [&](const NamedPrimaries& named) {
        return std::ranges::equal(named.primaries, primaries,
                                  [](float a, float b) { return std::abs(a - b) < 0.002F; });
    });
    return found == kNamedPrimaries.end() ? nullptr : found;
}

std::string primariesText(const Primaries& primaries)
{
    const NamedPrimaries* named = findPrimaries(primaries);
    return named != nullptr ? std::string(named->name) : fmt::format("{:.4g}", fmt::join(primaries, " "));
}

Primaries recognizedPrimaries(const Primaries& stored)
{
    if (const NamedPrimaries* named = findPrimaries(stored))
        return named->primaries;
    const auto isModest = [](const ColorMatrix& m) {
        return std::ranges::all_of(
            m, [](const ColorVector& row) { return std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]) < 1000; });
    };
    return isModest(rgbToRgb(stored, kSrgbPrimaries)) && isModest(rgbToRgb(kSrgbPrimaries, stored)) ? stored
                                                                                                    : kSrgbPrimaries;
}

ColorVector applied(const ColorMatrix& m, const ColorVector& v)
{
    ColorVector result{};
    for (size_t row = 0; row < 3; ++row)
        result[row] = m[row][0] * v[0] + m[row][1] * v[1] + m[row][2] * v[2];
    return result;
}

ColorMatrix rgbToXyz(const Primaries& p)
{
    const ColorMatrix directions{
        {{p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1.0 - p[0] - p[1], 1.0 - p[2] - p[3], 1.0 - p[4] - p[5]}}};
    return product(directions, diagonal(applied(inverse(directions), whiteOf(p))));
}

ColorMatrix rgbToRgb(const Primaries& from, const Primaries& to)
{
    constexpr ColorMatrix kBradford{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const ColorVector before = applied(kBradford, whiteOf(from));
    const ColorVector after = applied(kBradford, whiteOf(to));
    // XYZ itself is relative to no white.
    const bool isAbsolute = from[1] == 0 || to[1] == 0;
    const ColorVector gains = isAbsolute
                                  ? ColorVector{1, 1, 1}
                                  : ColorVector{after[0] / before[0], after[1] / before[1], after[2] / before[2]};
    const ColorMatrix adaptation = product(inverse(kBradford), product(diagonal(gains), kBradford));
    return product(inverse(rgbToXyz(to)), product(adaptation, rgbToXyz(from)));
}

} // namespace tb
