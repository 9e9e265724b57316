#pragma once

#include "io/StoredFormat.h"
#include "io/codecs/TiffFile.h"

namespace tb {

/// What the current directory of a TIFF file holds.
struct TiffPage {
    enum class Route : std::uint8_t {
        Samples, ///< The samples are the channels.
        Palette,
        Cmyk,
        Rgba, ///< A color model, such as YCbCr or Lab, that libtiff converts.
    };

    size_t width = 0;
    size_t height = 0;
    size_t bits = 0;
    size_t samples = 0;
    size_t depth = 1; ///< The slices of a page that is a volume.
    size_t slice = 0; ///< The one that is decoded.
    Route route = Route::Samples;
    bool inverted = false; ///< 0 is white.
    /// Of the samples once each has whole bytes. For the other routes, only the format counts.
    StoredFormat stored;
    Tags tags;
    Notes notes;
};

/// With `asLabels`, a palette is not applied.
Result<TiffPage> describeTiffPage(const TiffFile& tiff, bool asLabels);

/// All samples of the current directory as they are, interleaved and in whole bytes. Only the page's sizes count.
Result<void> readTiffSamples(const TiffFile& tiff, const TiffPage& page, MutableBytes samples);

/// Delivers a slice of the current directory as image 0.
Result<void> decodeTiffPage(const TiffFile& tiff, const TiffPage& page, const TexelSink& sink);

} // namespace tb
