#pragma once

#include "cuda/Driver.h"
#include "sampler/Sampler.h"

namespace tb::cuda {

/// cuTexObjectCreate for a resource with this descriptor. The context must be current.
Result<OwnedTexture> createTexture(const CUDA_RESOURCE_DESC& resource, const Descriptor& descriptor,
                                   const Sampler& sampler);

} // namespace tb::cuda
