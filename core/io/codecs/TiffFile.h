#pragma once

#include "io/InputFile.h"

#include <tiffio.h>

namespace tb {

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

    /// Sets this much room aside at the start of a file that is being written. Texels go there, with no directories
    /// between them, which is how ImageJ and those who follow it read a stack.
    void reserveTexels(size_t bytes) { m_texelsEnd = std::exchange(m_size, m_size + bytes); }
    /// Writes one row of the current directory, and the directory after its last.
    Result<void> writeRow(MutableBytes bytes, std::uint32_t row, bool isLast, std::uint16_t plane = 0);

    /// A text tag of the current directory; empty if it has none.
    std::string text(std::uint32_t tag) const;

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
    size_t m_texelsEnd = 0;
    bool m_appendsTexels = false;
    std::string m_error;
    bool m_endedEarly = false;
    TIFF* m_tiff = nullptr;
};

} // namespace tb
