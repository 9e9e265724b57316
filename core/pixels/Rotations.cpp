#include "pixels/Rotations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tb {

texel::Rotation rotationAbout(texel::Float3 axis, double degrees)
{
    const double length = std::hypot(double{axis.x}, double{axis.y}, double{axis.z});
    const double x = axis.x / length;
    const double y = axis.y / length;
    const double z = axis.z / length;
    const double angle = std::remainder(degrees, 360) * std::numbers::pi / 180;
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    const double t = 1 - c;
    const auto row = [](double first, double second, double third) {
        const auto entry = [](double value) { return std::abs(value) < 1e-12 ? 0 : static_cast<float>(value); };
        return texel::Float3{entry(first), entry(second), entry(third)};
    };
    return {{row(t * x * x + c, t * x * y - s * z, t * x * z + s * y),
             row(t * x * y + s * z, t * y * y + c, t * y * z - s * x),
             row(t * x * z - s * y, t * y * z + s * x, t * z * z + c)}};
}

texel::Rotation inverseOf(const texel::Rotation& rotation)
{
    return {{rotation({1, 0, 0}), rotation({0, 1, 0}), rotation({0, 0, 1})}};
}

texel::Rotation rotationOf(texel::Equirect equirect)
{
    texel::Rotation rotation = rotationAbout({0, 1, 0}, 360.0 * equirect.yawTurns);
    for (texel::Float3& row : rotation.rows)
        row.x = equirect.mirrored ? -row.x : row.x;
    return rotation;
}

bool onlyMovesTexels(const texel::Rotation& rotation)
{
    return std::ranges::all_of(
        rotation.rows, [](texel::Float3 row) { return std::abs(row.x) + std::abs(row.y) + std::abs(row.z) == 1; });
}

} // namespace tb
