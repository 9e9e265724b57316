#include "opencl/ImageFormats.h"

#include <algorithm>

namespace tb::opencl {
namespace {

struct ChannelType {
    Encoding encoding;
    cl_channel_type type;
    std::string_view name;
};

#define TB_TYPE(encoding, type)                                                                                        \
    ChannelType                                                                                                        \
    {                                                                                                                  \
        Encoding::encoding, type, #type                                                                                \
    }
constexpr std::array kChannelTypes{
    TB_TYPE(U8, CL_UNSIGNED_INT8),    TB_TYPE(U16, CL_UNSIGNED_INT16), TB_TYPE(U32, CL_UNSIGNED_INT32),
    TB_TYPE(I8, CL_SIGNED_INT8),      TB_TYPE(I16, CL_SIGNED_INT16),   TB_TYPE(I32, CL_SIGNED_INT32),
    TB_TYPE(F16, CL_HALF_FLOAT),      TB_TYPE(F32, CL_FLOAT),          TB_TYPE(Unorm8, CL_UNORM_INT8),
    TB_TYPE(Unorm16, CL_UNORM_INT16), TB_TYPE(Snorm8, CL_SNORM_INT8),  TB_TYPE(Snorm16, CL_SNORM_INT16)};
#undef TB_TYPE

/// Format 0 where OpenCL has none. Its 10-bit format has the channels in the other order than CUDA's.
cl_image_format imageFormatOf(Format format)
{
    const auto* known = std::ranges::find(kChannelTypes, format.encoding(), &ChannelType::encoding);
    if (known == kChannelTypes.end())
        return {};
    constexpr std::array<cl_channel_order, 5> kOrders{0, CL_R, CL_RG, 0, CL_RGBA};
    return {kOrders.at(format.channels()), known->type};
}

} // namespace

std::optional<ImageFormat> chooseImageFormat(const Context& context, Format format, size_t plane,
                                             cl_mem_object_type type, cl_mem_flags flags)
{
    std::vector<cl_image_format> reported(1024);
    cl_uint count = 0;
    const cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    api().clGetSupportedImageFormats(context.handle.get(), access != 0 ? access : CL_MEM_READ_WRITE, type,
                                     reported.size(), reported.data(), &count);
    reported.resize(std::min<size_t>(count, reported.size()));
    const auto isReported = [&](cl_image_format wanted) {
        return std::ranges::any_of(reported, [&](cl_image_format each) {
            return each.image_channel_order == wanted.image_channel_order &&
                   each.image_channel_data_type == wanted.image_channel_data_type;
        });
    };
    if (isReported(imageFormatOf(format)))
        return ImageFormat{imageFormatOf(format)};
    for (const Encoding encoding : {Encoding::U32, Encoding::U16, Encoding::U8}) {
        for (const int channels : {4, 2, 1}) {
            if (const Format bits(encoding, channels);
                bits.plane(0).bytes == format.plane(plane).bytes && isReported(imageFormatOf(bits)))
                return ImageFormat{imageFormatOf(bits), true};
        }
    }
    return std::nullopt;
}

std::string imageFormatText(cl_image_format format)
{
    const auto* known = std::ranges::find(kChannelTypes, format.image_channel_data_type, &ChannelType::type);
    const char* several = format.image_channel_order == CL_RG ? "CL_RG" : "CL_RGBA";
    return fmt::format("{}, {}", format.image_channel_order == CL_R ? "CL_R" : several,
                       known != kChannelTypes.end() ? known->name : "another type");
}

} // namespace tb::opencl
