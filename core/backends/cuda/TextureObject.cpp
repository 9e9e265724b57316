#include "cuda/TextureObject.h"

#include <algorithm>

namespace tb::cuda {
namespace {

static_assert(static_cast<int>(AddressMode::Mirror) == CU_TR_ADDRESS_MODE_MIRROR &&
              static_cast<int>(AddressMode::Border) == CU_TR_ADDRESS_MODE_BORDER &&
              static_cast<int>(Filter::Linear) == CU_TR_FILTER_MODE_LINEAR);

CUDA_TEXTURE_DESC textureDescription(const Sampler& sampler)
{
    CUDA_TEXTURE_DESC raw{};
    std::ranges::transform(sampler.address, raw.addressMode,
                           [](AddressMode mode) { return static_cast<CUaddress_mode>(mode); });
    raw.filterMode = static_cast<CUfilter_mode>(sampler.filter);
    raw.flags = driverFlags(sampler);
    raw.maxAnisotropy = sampler.maxAnisotropy;
    raw.mipmapFilterMode = static_cast<CUfilter_mode>(sampler.mipFilter);
    raw.mipmapLevelBias = sampler.mipBias;
    raw.minMipmapLevelClamp = sampler.minLod;
    raw.maxMipmapLevelClamp = sampler.maxLod;
    std::ranges::copy(sampler.borderColor.v, raw.borderColor);
    return raw;
}

CUDA_RESOURCE_VIEW_DESC viewDescription(const Descriptor& descriptor, const ResourceView& view)
{
    CUDA_RESOURCE_VIEW_DESC raw{};
    raw.format =
        static_cast<CUresourceViewFormat>(std::ranges::find(viewFormats(), view.format) - viewFormats().begin() + 1);
    raw.width = descriptor.width * view.format.blockSide();
    raw.height = descriptor.height * view.format.blockSide();
    raw.depth = descriptor.depth;
    raw.firstMipmapLevel = static_cast<unsigned>(view.firstLevel);
    raw.lastMipmapLevel = static_cast<unsigned>(view.lastLevel);
    raw.firstLayer = static_cast<unsigned>(driverLayers(descriptor, view).first);
    raw.lastLayer = static_cast<unsigned>(driverLayers(descriptor, view).second);
    return raw;
}

} // namespace

Result<OwnedTexture> createTexture(const CUDA_RESOURCE_DESC& resource, const Descriptor& descriptor,
                                   const Sampler& sampler)
{
    const CUDA_TEXTURE_DESC settings = textureDescription(sampler);
    const CUDA_RESOURCE_VIEW_DESC view =
        sampler.view ? viewDescription(descriptor, *sampler.view) : CUDA_RESOURCE_VIEW_DESC{};
    OwnedTexture texture;
    TB_TRY(TB_CU(cuTexObjectCreate, texture.out(), &resource, &settings, sampler.view ? &view : nullptr));
    return texture;
}

} // namespace tb::cuda
