#include "workflows/PixelWork.h"

#include "base/Checked.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb {

Extent orientedSize(Extent size, texel::Orientation orientation)
{
    return orientation.transposed ? Extent{size.height, size.width, size.depth} : size;
}

Result<void> checkEncodable(Format format)
{
    if (format.isBlockCompressed()) {
        return fail(ErrorKind::UnsupportedFile,
                    "Texelbench loads and saves {} blocks as they are, but does not encode them. Choose {}.",
                    format.name(), format.decoded().name());
    }
    return {};
}

Result<ArrayPtr> PixelWork::temporary(Format format, Extent size)
{
    Descriptor descriptor =
        Descriptor::of(size.depth == 1 ? Shape::TwoD : Shape::TwoDLayered, size, size.depth, format);
    if (size.depth > 1 && !validate(descriptor, m_device.limits()).isValid())
        descriptor = Descriptor::of(Shape::ThreeD, size, 1, format);
    return m_device.create(withSurfaceWhereLegal(descriptor, m_device.limits()));
}

Result<void> PixelWork::run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target)
{
    m_clamped += TB_TRY(m_device.run(kernel, source, target, m_progress));
    return m_progress.advance(m_progress.fraction(), 1);
}

Result<void> PixelWork::runByImages(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target)
{
    // Few enough that scratch memory stays small, and that waiting frames get their turn on the CPU device.
    const size_t budget = m_device.info().emulated ? 32 * kMiB : kGiB;
    const auto imageBytes = [](const ArrayRegion& part) {
        return packedLayout(part.array->format(), part.region.size).imageBytes;
    };
    const size_t step = std::max<size_t>(budget / std::max(imageBytes(source), imageBytes(target)), 1);
    const size_t images = target.region.size.depth;
    for (size_t first = 0; first < images; first += step) {
        const auto someImages = [&](ArrayRegion part) {
            part.region.z += first;
            part.region.size.depth = std::min(step, images - first);
            return part;
        };
        TB_TRY(run(kernel, someImages(source), someImages(target)));
    }
    return {};
}

Result<void> PixelWork::betweenPlain(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                     const PlainStep& step)
{
    const Format from = source.array->format();
    const Format to = target.array->format();
    TB_TRY(checkEncodable(to));
    if (!from.isPlain()) {
        const Region blocks = alignedToBlocks(source.array->descriptor(), source.region);
        const ArrayPtr decoded = TB_TRY(temporary(from.decoded(), blocks.size));
        TB_TRY(runByImages(texel::Decode{values.tags.yuvColor()}, {source.array, blocks}, wholeLevel(*decoded)));
        const Region wanted{0, source.region.x - blocks.x, source.region.y - blocks.y, 0, source.region.size};
        return betweenPlain({decoded.get(), wanted}, target, values, step);
    }
    if (to.isYuv()) {
        // Integers have no other meaning as color than their share of the type's range.
        ValueHandling asColor = values;
        asColor.options.normalize = true;
        const ArrayPtr color = TB_TRY(temporary({Encoding::Unorm16, 4}, target.region.size));
        TB_TRY(betweenPlain(source, wholeLevel(*color), asColor, step));
        return runByImages(texel::EncodeYuv{values.tags.yuvColor(), to.row().yuv}, wholeLevel(*color), target);
    }
    return step(source, target, makeConversion(from, to, values.tags, values.options), values.tags.light(from));
}

Result<void> PixelWork::transform(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                                  texel::Orientation orientation)
{
    const Extent turnedSize = orientedSize(source.region.size, orientation);
    const bool changesNothing = source.array->format() == target.array->format() &&
                                orientation == texel::Orientation{} && turnedSize == target.region.size &&
                                !values.options.channels && values.options.transfer == texel::Transfer::Keep;
    if (changesNothing && !source.array->format().isPlain() && checkRegion(source.array->descriptor(), source.region))
        return m_device.copy(source, target, {.logged = false});
    return betweenPlain(source, target, values,
                        [&](ArrayRegion from, const ArrayRegion& to, const texel::Conversion& conversion,
                            texel::Light light) -> Result<void> {
                            if (turnedSize == to.region.size)
                                return runByImages(texel::Remap{conversion, orientation}, from, to);
                            ArrayPtr turned;
                            if (orientation != texel::Orientation{}) {
                                turned = TB_TRY(temporary(from.array->format(), turnedSize));
                                TB_TRY(transform(from, wholeLevel(*turned), {}, orientation));
                                from = wholeLevel(*turned);
                            }
                            const texel::Resize resize{conversion, light};
                            return turnedSize.depth == to.region.size.depth ? runByImages(resize, from, to)
                                                                            : run(resize, from, to);
                        });
}

Result<void> PixelWork::panoramaToCube(const ArrayRegion& panorama, const ArrayRegion& faces,
                                       const ValueHandling& values, texel::Equirect equirect)
{
    constexpr size_t kMostSamples = 16;
    const size_t samples =
        std::clamp<size_t>(divideRoundingUp(panorama.region.size.width / 4, faces.region.size.width), 1, kMostSamples);
    return betweenPlain(
        panorama, faces, values, [&](const auto& from, const auto& to, const auto& conversion, auto light) {
            return run(texel::PanoramaToCube{conversion, light, equirect, static_cast<int>(samples)}, from, to);
        });
}

Result<void> PixelWork::cubeToPanorama(const ArrayRegion& faces, const ArrayRegion& panorama,
                                       const ValueHandling& values, texel::Equirect equirect)
{
    return betweenPlain(faces, panorama, values,
                        [&](const auto& from, const auto& to, const auto& conversion, auto light) {
                            return run(texel::CubeToPanorama{conversion, light, equirect}, from, to);
                        });
}

Result<void> PixelWork::generateMips(Array& array, const Tags& tags, size_t firstLevel)
{
    // Rounding can carry a mean a hair past the largest value, which is nothing to report.
    const size_t clampedBefore = m_clamped;
    for (size_t level = firstLevel; level < array.descriptor().levelCount(); ++level)
        TB_TRY(transform(wholeLevel(array, level - 1), wholeLevel(array, level), {tags}));
    m_clamped = clampedBefore;
    return {};
}

void PixelWork::noteClamped(Format format, Notes& notes)
{
    if (const size_t count = std::exchange(m_clamped, 0))
        notes.push_back(fmt::format("{} did not fit {} and {} clamped.", counted(count, "value"), format.name(),
                                    count == 1 ? "was" : "were"));
}

} // namespace tb
