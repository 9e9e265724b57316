#include "texel/kernels/Compress.h"

#include "cuda/KernelLaunch.cuh"

namespace tb::cuda {

template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc1To5>&, const KernelCall&);
template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc6h>&, const KernelCall&);
template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc7>&, const KernelCall&);

} // namespace tb::cuda
