#include "view/Camera.h"

#include "texel/Coordinates.h"

#include <cmath>
#include <numbers>

namespace tb {

float radians(double degrees)
{
    return static_cast<float>(std::remainder(degrees, 360) * std::numbers::pi / 180);
}

Camera::Camera(const ViewSettings& view, float upward)
{
    const float yaw = radians(view.yawDegrees);
    const float pitch = radians(view.pitchDegrees);
    forward = {std::sin(yaw) * std::cos(pitch), upward * std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
    right = {std::cos(yaw), 0, -std::sin(yaw)};
    down = {std::sin(yaw) * std::sin(pitch), -upward * std::cos(pitch), std::cos(yaw) * std::sin(pitch)};
}

void addAxisGizmo(const Camera& camera, Composition& composition)
{
    const double unit = composition.pixelRatio;
    const ScreenPoint origin{56 * unit, composition.scene.height - 56 * unit};
    if (origin.y < 2 * origin.x)
        return;
    composition.annotations.swatches.push_back(
        {{8 * unit, origin.y - 48 * unit, 104 * unit, origin.y + 48 * unit}, 0x80000000});
    for (int axis = 0; axis < 3; ++axis) {
        const texel::Float3 along = texel::faceToDirection(2 * axis, 0, 0);
        const auto at = [&](double length) {
            return ScreenPoint{origin.x + dot(along, camera.right) * length * unit,
                               origin.y + dot(along, camera.down) * length * unit};
        };
        const texel::Pixel color = Annotations::kChannelColors[axis];
        composition.annotations.lines.push_back(
            {{origin, at(30)}, dot(along, camera.forward) > 0.05F ? color & 0xa0ffffff : color, 2});
        composition.annotations.labels.push_back(
            {std::string(1, "XYZ"[axis]), at(39), Annotations::Label::Center, Annotations::Label::Number, color});
    }
}

texel::Float3 directionOf(texel::Int3 place, int side)
{
    const texel::Float4 d = texel::centerOf(place, Shape::Cubemap, {side, side, texel::kCubeFaces});
    return texel::Float3{d[0], d[1], d[2]} * (1 / std::hypot(d[0], d[1], d[2]));
}

void composeVolume(const Descriptor& descriptor, texel::Projection projection, Composition& composition)
{
    const ViewSettings& view = composition.view;
    const Camera camera(view, -1);
    const texel::Int3 size = forKernels(descriptor.levelExtent(view.level));
    const texel::Float3 stretch{1, static_cast<float>(view.stretch[1]), static_cast<float>(view.stretch[2])};
    const auto inTexels = [&](texel::Float3 p) { return texel::Float3{p.x, p.y / stretch.y, p.z / stretch.z}; };
    const texel::Float3 half = texel::Float3{static_cast<float>(size.x), static_cast<float>(size.y) * stretch.y,
                                             static_cast<float>(size.z) * stretch.z} *
                               0.5F;
    const texel::Float3 forward = inTexels(camera.forward);
    const float stepLength = forward == camera.forward ? 1 : 1 / std::sqrt(dot(forward, forward));
    const float halfWidth = static_cast<float>(composition.scene.width) / 2;
    const float halfHeight = static_cast<float>(composition.scene.height) / 2;
    // Unmagnified, the volume fits however it is turned.
    const float texelsPerPixel = std::sqrt(dot(half, half)) / std::min(halfWidth, halfHeight) *
                                 static_cast<float>(view.fieldOfViewDegrees / ViewSettings().fieldOfViewDegrees);
    const texel::Float3 right = camera.right * texelsPerPixel;
    const texel::Float3 down = camera.down * texelsPerPixel;
    composition.layer().panels.push_back(
        {.projection = projection,
         .area = {0, 0, composition.scene.width, composition.scene.height},
         .level = static_cast<int>(view.level),
         .size = size,
         .rays = {inTexels(half - right * halfWidth - down * halfHeight), inTexels(right), inTexels(down)},
         .forward = forward * stepLength,
         .density = static_cast<float>(view.density * stepLength / (2 * std::max({half.x, half.y, half.z})))});

    const auto corner = [&](int bits) {
        const texel::Float3 offset{(bits & 1) != 0 ? half.x : -half.x, (bits & 2) != 0 ? half.y : -half.y,
                                   (bits & 4) != 0 ? half.z : -half.z};
        return ScreenPoint{halfWidth + dot(offset, camera.right) / texelsPerPixel,
                           halfHeight + dot(offset, camera.down) / texelsPerPixel};
    };
    // The box, with the three edges from texel (0, 0, 0) in the colors of their axes.
    for (int from = 0; from < 8; ++from) {
        for (int axis = 0; axis < 3; ++axis) {
            if ((from >> axis & 1) == 0)
                composition.annotations.lines.push_back(
                    {{corner(from), corner(from | 1 << axis)},
                     from == 0 ? Annotations::kChannelColors[axis] & 0xc0ffffff : 0x50a0a0a0});
        }
    }
    addAxisGizmo(camera, composition);
}

void centerInSlices(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    view.mode = parseViewMode("slices").value();
    centerOnSheet(descriptor, texel, view);
}

} // namespace tb
