#include "pixels/ArrayPart.h"

#include "base/Text.h"
#include "model/DescriptorText.h"

#include <algorithm>

namespace tb {

Result<PickedImages> pickImages(const Descriptor& descriptor, const ArrayPart& part)
{
    const Shape shape = descriptor.shape();
    const size_t level = part.level.value_or(0);
    if (level >= descriptor.levelCount())
        return fail(ErrorKind::BadArgument, "There is no mip level {}: the array has {}.", level,
                    counted(descriptor.levelCount(), "level"));
    PickedImages picked{wholeLevel(descriptor, level), shape};
    if (part.layer) {
        const size_t layers = picked.region.size.depth / imagesPerLayer(shape);
        const std::string_view unit = layerNoun(shape);
        if (*part.layer >= layers)
            return fail(ErrorKind::BadArgument, "There is no {} {}: the array has {}, counted from 0.", unit,
                        *part.layer, counted(layers, unit));
        const Shape flat = isOneDimensional(shape) ? Shape::OneD : Shape::TwoD;
        picked = {wholeImages(descriptor, level, *part.layer * imagesPerLayer(shape), imagesPerLayer(shape)),
                  isCube(shape) ? Shape::Cubemap : flat};
    }
    if (part.face) {
        if (!isCube(shape))
            return fail(ErrorKind::BadArgument, "A {} has no faces.", shapeNoun(shape));
        if (picked.region.size.depth > kFaces)
            return fail(ErrorKind::BadArgument, "The array has {} cubes: choose the layer as well as the face.",
                        descriptor.layers());
        picked = {wholeImages(descriptor, level, picked.region.z + *part.face), Shape::TwoD};
    }
    return picked;
}

size_t groupCount(const Descriptor& descriptor)
{
    return isLayered(descriptor.shape()) ? layerCount(descriptor) : 1;
}

Region imagesOfGroup(const Descriptor& descriptor, size_t level, size_t group)
{
    const size_t count = imagesPerLayer(descriptor.shape());
    return descriptor.shape() == Shape::ThreeD ? wholeLevel(descriptor, level)
                                               : wholeImages(descriptor, level, group * count, count);
}

Region partWithin(const Region& images, Region region)
{
    const size_t end = std::min(region.z + region.size.depth, images.z + images.size.depth);
    region.z = std::max(region.z, images.z);
    region.size.depth = end - region.z;
    return region;
}

} // namespace tb
