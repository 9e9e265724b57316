#pragma once

#include "io/InputFile.h"

#include <tiffio.h>

namespace tb {

/// Our files' image description starts with this, and ends with "srgb" or "linear": TIFF has no simple tag for that.
constexpr std::string_view kTiffColorSpaceNote = "texelbench 1: color_space=";

/// An open libtiff handle that keeps its errors to itself.
class TiffFile {
public:
    /// Both borrow the file. get() is null if it could not be opened.
    explicit TiffFile(const InputFile& file);
    TiffFile(std::FILE* output, bool bigTiff);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return m_tiff; }
    /// With the first error that libtiff has reported.
    Failure failure() const;
    bool hasFailed() const { return !m_error.empty(); }

    /// Of the current directory; empty if it has none.
    std::string description() const;

    /// A tag of the current directory, or its default.
    template <class T>
    T field(std::uint32_t tag, T fallback = {}) const
    {
        TIFFGetFieldDefaulted(m_tiff, tag, &fallback);
        return fallback;
    }

private:
    void open(const char* mode);
    tmsize_t read(void* data, tmsize_t size);
    tmsize_t write(const void* data, tmsize_t size);

    const InputFile* m_input = nullptr;
    std::FILE* m_output = nullptr;
    size_t m_position = 0;
    size_t m_size = 0;
    std::string m_error;
    bool m_endedEarly = false;
    TIFF* m_tiff = nullptr;
};

} // namespace tb
