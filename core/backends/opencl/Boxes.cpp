#include "opencl/Boxes.h"

namespace tb::opencl {
namespace {

using Triple = std::array<size_t, 3>;

struct Box {
    size_t columns, rowBytes, rows, images;

    bool hasDenseRows(const Corner& end) const { return rows == 1 || end.window.rowPitch == rowBytes; }
    bool hasDenseImages(const Corner& end) const { return images == 1 || end.window.imagePitch == rowBytes * rows; }
    bool isOneRun(const Corner& end) const { return hasDenseRows(end) && hasDenseImages(end); }
};

Corner advanced(Corner corner, size_t rows, size_t images)
{
    corner.window.offset += rows * corner.window.rowPitch + images * corner.window.imagePitch;
    corner.origin[1] += rows;
    corner.origin[2] += images;
    return corner;
}

Triple inImage(const Corner& image, Triple value, size_t unused)
{
    return image.isRowArray ? Triple{value[0], value[2], unused} : value;
}

bool isOneDimensionalImage(const Corner& image)
{
    return image.isRowArray ||
           infoOf<cl_mem_object_type>(api().clGetMemObjectInfo, image.image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D;
}

/// Between a buffer and a 1D image, which NVIDIA's driver refuses with CL_INVALID_VALUE.
Result<void> copyThroughFlatImage(cl_command_queue queue, const Corner& source, const Corner& target, const Box& box)
{
    const Corner& image = source.image != nullptr ? source : target;
    const auto format = infoOf<cl_image_format>(api().clGetImageInfo, image.image, CL_IMAGE_FORMAT);
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, box.columns, 1};
    const auto flat =
        TB_TRY(TB_CL_CREATE(clCreateImage, infoOf<cl_context>(api().clGetMemObjectInfo, image.image, CL_MEM_CONTEXT),
                            cl_mem_flags{CL_MEM_READ_WRITE}, &format, &shape, nullptr));
    constexpr Triple kCorner{};
    const Triple size{box.columns, 1, 1};
    for (size_t z = 0; z < box.images; ++z) {
        const Triple at = inImage(image, advanced(image, 0, z).origin, 0);
        if (source.buffer != nullptr) {
            TB_TRY(TB_CL(clEnqueueCopyBufferToImage, queue, source.buffer, flat.get(),
                         advanced(source, 0, z).window.offset, kCorner.data(), size.data(), 0, nullptr, nullptr));
            TB_TRY(TB_CL(clEnqueueCopyImage, queue, flat.get(), image.image, kCorner.data(), at.data(), size.data(), 0,
                         nullptr, nullptr));
        } else {
            TB_TRY(TB_CL(clEnqueueCopyImage, queue, image.image, flat.get(), at.data(), kCorner.data(), size.data(), 0,
                         nullptr, nullptr));
            TB_TRY(TB_CL(clEnqueueCopyImageToBuffer, queue, flat.get(), target.buffer, kCorner.data(), size.data(),
                         advanced(target, 0, z).window.offset, 0, nullptr, nullptr));
        }
    }
    return {};
}

Result<void> copyWithImage(cl_command_queue queue, const Corner& source, const Corner& target, const Box& box,
                           cl_bool blocks)
{
    const Corner& image = source.image != nullptr ? source : target;
    const Corner& other = source.image != nullptr ? target : source;
    const Triple at = inImage(image, image.origin, 0);
    const Triple size = inImage(image, {box.columns, box.rows, box.images}, 1);
    if (other.image != nullptr)
        return TB_CL(clEnqueueCopyImage, queue, source.image, target.image, at.data(),
                     inImage(target, target.origin, 0).data(), size.data(), 0, nullptr, nullptr);
    if (other.buffer != nullptr && isOneDimensionalImage(image))
        return copyThroughFlatImage(queue, source, target, box);
    if (source.buffer != nullptr)
        return TB_CL(clEnqueueCopyBufferToImage, queue, source.buffer, target.image, source.window.offset, at.data(),
                     size.data(), 0, nullptr, nullptr);
    if (target.buffer != nullptr)
        return TB_CL(clEnqueueCopyImageToBuffer, queue, source.image, target.buffer, at.data(), size.data(),
                     target.window.offset, 0, nullptr, nullptr);
    // Drivers disagree on which of the two pitches parts the images of a 1D array.
    const size_t slicePitch = box.images > 1 ? other.window.imagePitch : 0;
    const size_t rowPitch = image.isRowArray ? slicePitch : other.window.rowPitch;
    std::byte* host = other.host + other.window.offset;
    return source.image != nullptr ? TB_CL(clEnqueueReadImage, queue, image.image, blocks, at.data(), size.data(),
                                           rowPitch, slicePitch, host, 0, nullptr, nullptr)
                                   : TB_CL(clEnqueueWriteImage, queue, image.image, blocks, at.data(), size.data(),
                                           rowPitch, slicePitch, host, 0, nullptr, nullptr);
}

Result<void> copyRun(cl_command_queue queue, const Corner& source, const Corner& target, size_t bytes, cl_bool blocks)
{
    const size_t from = source.window.offset;
    const size_t to = target.window.offset;
    if (source.host != nullptr)
        return TB_CL(clEnqueueWriteBuffer, queue, target.buffer, blocks, to, bytes, source.host + from, 0, nullptr,
                     nullptr);
    if (target.host != nullptr)
        return TB_CL(clEnqueueReadBuffer, queue, source.buffer, blocks, from, bytes, target.host + to, 0, nullptr,
                     nullptr);
    return TB_CL(clEnqueueCopyBuffer, queue, source.buffer, target.buffer, from, to, bytes, 0, nullptr, nullptr);
}

/// Of one image.
Result<void> copyRows(cl_command_queue queue, const Corner& source, const Corner& target, const Box& box,
                      cl_bool blocks)
{
    const size_t fromPitch = source.window.rowPitch;
    const size_t toPitch = target.window.rowPitch;
    const Triple from{source.window.offset % fromPitch, source.window.offset / fromPitch, 0};
    const Triple to{target.window.offset % toPitch, target.window.offset / toPitch, 0};
    const Triple size{box.rowBytes, box.rows, 1};
    if (source.host != nullptr)
        return TB_CL(clEnqueueWriteBufferRect, queue, target.buffer, blocks, to.data(), from.data(), size.data(),
                     toPitch, 0, fromPitch, 0, source.host, 0, nullptr, nullptr);
    if (target.host != nullptr)
        return TB_CL(clEnqueueReadBufferRect, queue, source.buffer, blocks, from.data(), to.data(), size.data(),
                     fromPitch, 0, toPitch, 0, target.host, 0, nullptr, nullptr);
    return TB_CL(clEnqueueCopyBufferRect, queue, source.buffer, target.buffer, from.data(), to.data(), size.data(),
                 fromPitch, 0, toPitch, 0, 0, nullptr, nullptr);
}

} // namespace

Result<void> copyBox(cl_command_queue queue, const Corner& source, const Corner& target, const PlaneLayout& plane,
                     size_t images, bool blocks)
{
    const Box whole{plane.columns, plane.rowBytes, plane.rows, images};
    const bool hasImage = source.image != nullptr || target.image != nullptr;
    // Between an image and a buffer there are no pitches at all, and a slice pitch is a whole number of rows.
    Box piece = whole;
    for (const Corner* end : {&source, &target}) {
        const bool takesPitches =
            hasImage && end->host != nullptr && end->window.imagePitch % end->window.rowPitch == 0;
        if (end->image == nullptr && !takesPitches && !whole.isOneRun(*end))
            piece.images = 1;
        if (hasImage && end->buffer != nullptr && !whole.hasDenseRows(*end))
            piece.rows = 1;
    }
    const cl_bool blocking = blocks ? CL_TRUE : CL_FALSE;
    for (size_t z = 0; z < whole.images; z += piece.images) {
        for (size_t y = 0; y < whole.rows; y += piece.rows) {
            const Corner from = advanced(source, y, z);
            const Corner to = advanced(target, y, z);
            if (hasImage)
                TB_TRY(copyWithImage(queue, from, to, piece, blocking));
            else if (piece.isOneRun(from) && piece.isOneRun(to))
                TB_TRY(copyRun(queue, from, to, piece.rowBytes * piece.rows * piece.images, blocking));
            else
                TB_TRY(copyRows(queue, from, to, piece, blocking));
        }
    }
    // A blocking write returns once the host's memory is free again, which is before the data has arrived.
    return blocks ? TB_CL(clFinish, queue) : Result<void>();
}

Result<void> setBox(cl_command_queue queue, const Corner& target, std::byte value, const PlaneLayout& plane,
                    size_t images)
{
    const size_t rows = plane.rows * images;
    const size_t rowsAtOnce = Box{plane.columns, plane.rowBytes, plane.rows, images}.isOneRun(target) ? rows : 1;
    for (size_t row = 0; row < rows; row += rowsAtOnce)
        TB_TRY(TB_CL(clEnqueueFillBuffer, queue, target.buffer, &value, 1,
                     advanced(target, row % plane.rows, row / plane.rows).window.offset, plane.rowBytes * rowsAtOnce, 0,
                     nullptr, nullptr));
    return {};
}

} // namespace tb::opencl
