#include "view/FetchPlace.h"

#include "texel/Cube.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

bool readsSurface(const ViewSettings& view)
{
    return view.sampling.method.call == FetchCall::Surface;
}

/// The z of a fetch at the back of a volume.
double depthInCoordinates(const Descriptor& descriptor, const ViewSettings& view)
{
    return readsSurface(view) ? static_cast<double>(descriptor.levelExtent(view.level).depth)
                              : coordinateExtent(descriptor, view.sampling.sampler).z;
}

/// The nearest of `count` images.
size_t imageAt(double place, size_t count)
{
    return std::isnan(place) ? 0 : static_cast<size_t>(std::clamp(place, 0.0, static_cast<double>(count - 1)));
}

size_t sliceOfFetch(const Descriptor& descriptor, const ViewSettings& view)
{
    const size_t slices = descriptor.levelExtent(view.level).depth;
    return imageAt(view.point.at.z * static_cast<double>(slices) / depthInCoordinates(descriptor, view), slices);
}

size_t faceOfFetch(const ViewSettings& view)
{
    return readsSurface(view) ? imageAt(view.point.at.z, kFaces) : texel::directionToFace(view.point.at).face;
}

} // namespace

void chooseImageOfFetch(const Descriptor& descriptor, ViewSettings& view)
{
    const Shape shape = descriptor.shape();
    if (isLayered(shape))
        view.layer = static_cast<unsigned>(view.point.index);
    if (isCube(shape))
        view.face = faceOfFetch(view);
    if (shape == Shape::ThreeD)
        view.layer = sliceOfFetch(descriptor, view) << view.level;
}

void moveFetchToShownImage(const Descriptor& descriptor, ViewSettings& view)
{
    const Shape shape = descriptor.shape();
    const ViewSubject subject = viewModeRow(view.mode).subject;
    texel::Float3& at = view.point.at;
    if (isLayered(shape))
        view.point.index = static_cast<int>(view.layer);
    if (isCube(shape) && faceOfFetch(view) != view.face && subject != ViewSubject::OneCube) {
        const texel::FacePoint hit = texel::directionToFace(at);
        at = readsSurface(view) ? texel::Float3{at.x, at.y, static_cast<float>(view.face)}
                                : texel::faceToDirection(static_cast<int>(view.face), hit.s, hit.t);
    }
    if (const size_t slice = shownImage(descriptor, view);
        shape == Shape::ThreeD && sliceOfFetch(descriptor, view) != slice) {
        const double middle = static_cast<double>(slice) + (readsSurface(view) ? 0 : 0.5);
        at.z = static_cast<float>(middle * depthInCoordinates(descriptor, view) /
                                  static_cast<double>(descriptor.levelExtent(view.level).depth));
    }
}

} // namespace tb
