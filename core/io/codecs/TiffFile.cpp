#include "io/codecs/TiffFile.h"

#include "base/Checked.h"

#include <unistd.h>

#include <array>

namespace tb {

TiffFile::TiffFile(const InputFile& file) : m_input(&file), m_size(file.size())
{
    open("rm");
}

TiffFile::TiffFile(std::FILE* output, bool bigTiff) : m_output(output)
{
    open(bigTiff ? "w8" : "w");
}

TiffFile::~TiffFile()
{
    if (m_tiff != nullptr)
        TIFFClose(m_tiff);
}

Failure TiffFile::failure() const
{
    return fail(m_output != nullptr ? ErrorKind::WriteFailed : ErrorKind::DamagedFile, "{}libtiff reports: {}.",
                m_endedEarly ? "The file is truncated. " : "", m_error.empty() ? "the file cannot be read" : m_error);
}

Result<void> TiffFile::writeRow(MutableBytes bytes, std::uint32_t row, bool isLast, std::uint16_t plane)
{
    // libtiff puts everything at the end of the file, and asks where that is.
    m_appendsTexels = true;
    const bool written =
        TIFFWriteScanline(m_tiff, bytes.data(), row, plane) >= 0 && (!isLast || TIFFFlushData(m_tiff) != 0);
    m_appendsTexels = false;
    if (!written || (isLast && TIFFWriteDirectory(m_tiff) == 0))
        return failure();
    return {};
}

std::string TiffFile::text(std::uint32_t tag) const
{
    const char* text = nullptr;
    return TIFFGetField(m_tiff, tag, &text) != 0 ? text : "";
}

tmsize_t TiffFile::read(void* data, tmsize_t size)
{
    const size_t count = std::min(static_cast<size_t>(size), m_size - std::min(m_position, m_size));
    m_endedEarly = m_endedEarly || (m_input != nullptr && count < static_cast<size_t>(size));
    const bool done = m_input != nullptr ? m_input->read(m_position, {static_cast<std::byte*>(data), count}).has_value()
                                         : pread(fileno(m_output), data, count, static_cast<off_t>(m_position)) ==
                                               static_cast<ssize_t>(count);
    m_position += count;
    return done ? static_cast<tmsize_t>(count) : -1;
}

tmsize_t TiffFile::write(const void* data, tmsize_t size)
{
    for (tmsize_t done = 0; done < size;) {
        const ssize_t count = pwrite(fileno(m_output), static_cast<const char*>(data) + done,
                                     static_cast<size_t>(size - done), static_cast<off_t>(m_position));
        if (count <= 0) {
            m_error = std::generic_category().message(errno);
            return -1;
        }
        done += count;
        m_position += static_cast<size_t>(count);
    }
    m_size = std::max(m_size, m_position);
    m_texelsEnd = m_appendsTexels ? m_position : m_texelsEnd;
    return size;
}

void TiffFile::open(const char* mode)
{
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 4 * kGiB);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const auto onError = [](TIFF*, void* self, const char*, const char* format, va_list arguments) {
        std::array<char, 512> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        std::string& error = static_cast<TiffFile*>(self)->m_error;
        error = error.empty() ? text.data() : error;
        return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, this);

    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        auto& self = *static_cast<TiffFile*>(handle);
        const size_t end = self.m_appendsTexels ? self.m_texelsEnd : self.m_size;
        const size_t relativeTo = whence == SEEK_END ? end : self.m_position;
        return self.m_position = (whence == SEEK_SET ? 0 : relativeTo) + offset;
    };
    m_tiff = TIFFClientOpenExt(
        "TIFF", mode, this,
        [](thandle_t self, void* data, tmsize_t size) { return static_cast<TiffFile*>(self)->read(data, size); },
        [](thandle_t self, void* data, tmsize_t size) { return static_cast<TiffFile*>(self)->write(data, size); }, seek,
        [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->m_size; },
        nullptr, nullptr, options.get());
}

} // namespace tb
