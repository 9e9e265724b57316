#pragma once

#include "base/Text.h"
#include "device/Device.h"
#include "model/ValueRules.h"

namespace tb {

/// How to read the values of a source and bring them into another format.
struct ValueHandling {
    Tags tags;
    ConversionOptions options;
};

/// Pixel operations on a device, for every format. Each splits into kernels, with temporary arrays where it needs
/// them, and stops when the progress is cancelled. Borrows both for one job.
class PixelWork {
public:
    PixelWork(Device& device, Progress& progress) : m_device(device), m_progress(progress) {}

    Device& device() const { return m_device; }
    Progress& progress() const { return m_progress; }

    /// A zeroed array of whatever shape holds `size`, with the surface flag where that is legal.
    Result<ArrayPtr> temporary(Format format, Extent size);

    /// Turns and flips `source`, scales it to the size of `target`, and converts it. The two must not overlap.
    Result<void> transform(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                           texel::Orientation orientation = {});
    /// `faces` are six whole images.
    Result<void> panoramaToCube(const ArrayRegion& panorama, const ArrayRegion& faces, const ValueHandling& values,
                                texel::Equirect equirect);
    Result<void> cubeToPanorama(const ArrayRegion& faces, const ArrayRegion& panorama, const ValueHandling& values,
                                texel::Equirect equirect);
    /// Builds the levels from `firstLevel` on, each from the one before.
    Result<void> generateMips(Array& array, const Tags& tags, size_t firstLevel = 1);

    void countClamped(size_t values) { m_clamped += values; }
    /// Adds a note if values did not fit `format` since the last call.
    void noteClamped(Format format, Notes& notes);

private:
    using PlainStep =
        std::function<Result<void>(const ArrayRegion&, const ArrayRegion&, const texel::Conversion&, texel::Light)>;

    /// Runs `step`, which knows only plain formats, between regions of any.
    Result<void> betweenPlain(const ArrayRegion& source, const ArrayRegion& target, const ValueHandling& values,
                              const PlainStep& step);
    Result<void> run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target);
    /// For kernels that treat each image on its own.
    Result<void> runByImages(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target);

    Device& m_device;
    Progress& m_progress;
    size_t m_clamped = 0;
};

/// Fails for the formats that texels cannot be converted to.
Result<void> checkEncodable(Format format);

/// The size of an image after it has been turned and flipped.
Extent orientedSize(Extent size, texel::Orientation orientation);

} // namespace tb
