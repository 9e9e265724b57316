#pragma once

#include "model/Format.h"
#include "opencl/Api.h"

#include <optional>

namespace tb::opencl {

struct ImageFormat {
    cl_image_format format{};
    bool isStandIn = false; ///< Unsigned integers of the element's size, for a format that the device lacks.
};

/// Among those that the device reports for this type of image and these flags.
std::optional<ImageFormat> chooseImageFormat(const Context& context, Format format, size_t plane,
                                             cl_mem_object_type type, cl_mem_flags flags);
/// "CL_RGBA, CL_HALF_FLOAT".
std::string imageFormatText(cl_image_format format);

} // namespace tb::opencl
