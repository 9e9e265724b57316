#pragma once

#include "base/Parallel.h"
#include "model/Layout.h"

#include <ImfFrameBuffer.h>
#include <ImfThreading.h>

#include <mutex>

namespace tb {

constexpr int kLargestExrSide = 1 << 20;

/// Runs calls into OpenEXR, which reports errors by throwing, with its thread pool started.
template <class Calls>
auto callOpenExr(ErrorKind kind, const Calls& calls) -> decltype(calls())
{
    static std::once_flag started;
    try {
        std::call_once(started, [] { Imf::setGlobalThreadCount(static_cast<int>(hardwareThreads())); });
        return calls();
    } catch (const std::bad_alloc&) {
        return fail(ErrorKind::OutOfMemory, "OpenEXR ran out of host memory.");
    } catch (const std::exception& error) {
        const std::string_view text = error.what();
        const bool endedEarly = text.find("end of file") != std::string_view::npos;
        return fail(kind, "{}OpenEXR reports: {}{}", endedEarly ? "The file is truncated. " : "", text,
                    text.ends_with('.') ? "" : ".");
    }
}

/// For f16, f32 and u32.
inline Imf::PixelType exrPixelType(Format format)
{
    if (format.encoding() == Encoding::F16)
        return Imf::HALF;
    return format.encoding() == Encoding::U32 ? Imf::UINT : Imf::FLOAT;
}

/// Describes packed texels that cover `window`, with one name for each channel, or an empty one. When reading, a
/// channel that the file lacks becomes 0, or opaque if it is the fourth.
inline Imf::FrameBuffer exrFrameBuffer(Format format, const std::vector<std::string>& names, std::byte* packed,
                                       const Imath::Box2i& window)
{
    const size_t texelBytes = format.plane(0).bytes;
    const size_t rowBytes = texelBytes * static_cast<size_t>(window.size().x + 1);
    Imf::FrameBuffer buffer;
    for (size_t c = 0; c < names.size(); ++c) {
        if (!names[c].empty())
            buffer.insert(names[c], Imf::Slice::Make(exrPixelType(format), packed + c * texelBytes / names.size(),
                                                     window, texelBytes, rowBytes, 1, 1,
                                                     c == 3 ? texel::fullScaleCode(format.encoding(), 3) : 0));
    }
    return buffer;
}

} // namespace tb
