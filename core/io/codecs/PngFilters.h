#pragma once

#include "base/HostBuffer.h"
#include "model/Format.h"

#include <vector>

namespace tb {

/// How the rows of a PNG file without a palette or interlacing stand for those of an array.
struct PngLayout {
    size_t width;
    Format format;   ///< Of the array: 1, 2 or 4 channels of 8 or 16 bits.
    bool lacksAlpha; ///< The file has three channels, and the array's fourth is opaque.

    size_t sampleBytes() const;
    size_t pixelBytes() const { return sampleBytes() * (lacksAlpha ? 3 : format.channels()); }
    /// In the array.
    size_t rowBytes() const { return width * sampleBytes() * format.channels(); }
    /// In the file, with the number of its filter.
    size_t lineBytes() const { return 1 + width * pixelBytes(); }
};

/// Turns an array's rows into a file's filtered lines, or back, from top to bottom.
class PngFilters {
public:
    /// So many bytes after a line are read or overwritten too.
    static constexpr size_t kSlack = 8;

    explicit PngFilters(const PngLayout& layout);

    /// Takes note of a row that lies above the first one to be filtered.
    void skip(Bytes row);
    /// Takes the filter that leaves the smallest differences.
    void filter(Bytes row, std::byte* line);
    Result<void> unfilter(const std::byte* line, MutableBytes row);

private:
    PngLayout m_layout;
    /// The last row and the one before it as the file has them, with kSlack bytes on either side. Those in front are 0.
    std::vector<std::byte> m_last;
    std::vector<std::byte> m_above;
};

} // namespace tb
