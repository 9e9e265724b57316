#pragma once

// Frames of YUV in the layouts that video tools write. They become the nearest of CUDA's formats.

#include "io/Decoder.h"

namespace tb {

struct VideoLayout {
    enum class Packing : std::uint8_t { Planar, SemiPlanar, Packed };

    Packing packing = Packing::Planar;
    int shiftX = 1; ///< A chroma sample serves 2^shiftX by 2^shiftY texels.
    int shiftY = 1;
    bool isVFirst = false;
    bool isChromaFirst = false; ///< Of packed samples, as in UYVY.
    int bits = 8;
    std::optional<bool> isAtTop; ///< Of a 16-bit word. Unset, the values tell, or else the packing's habit.
    bool isBigEndian = false;

    size_t sampleBytes() const { return bits > 8 ? 2 : 1; }
    /// Of the planes, in the file's order.
    std::vector<Extent> planeBytes(Extent size) const;
};

/// A FourCC or FFmpeg's name, which may end in "-lsb" or "-msb". Empty for any other text.
std::optional<VideoLayout> parseVideoLayout(std::string_view name);

/// Where the rows of a plane lie, counted from the start of a frame.
struct PlanePlace {
    size_t offset;
    size_t pitch;
};

struct VideoFrames {
    VideoLayout layout;
    Extent size; ///< Of one frame.
    std::vector<PlanePlace> planes;
    std::vector<size_t> starts; ///< Of each frame in the file.
};

/// `tags` have the matrix and the range. CUDA's YUV arrays have even sizes, so frames of an odd size become RGB.
Result<Decoder> openVideo(const InputFile& file, VideoFrames frames, Tags tags, const ReadOptions& options);

} // namespace tb
