#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tb {

/// Stands for Limits::totalMemory, which is a field of cudaDeviceProp but no attribute.
inline constexpr std::string_view kTotalMemoryName = "total_memory";

/// What programs call one limit. A name that an API lacks is empty.
struct AttributeNames {
    std::string attribute; ///< As in Limits::attributes: "MAXIMUM_TEXTURE3D_HEIGHT".
    std::string driver;    ///< "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT", or OpenCL's name.
    std::string runtime;   ///< "cudaDevAttrMaxTexture3DHeight".
    std::string property;  ///< The field of cudaDeviceProp: "maxTexture3D[1]".
};

/// Those of CUDA 13.0, with the fields of cudaDeviceProp that only CUDA 12 has.
const std::vector<AttributeNames>& knownAttributeNames();
/// An attribute that is not among the known ones has the driver's name alone.
AttributeNames namesOfAttribute(std::string_view attribute);

} // namespace tb
