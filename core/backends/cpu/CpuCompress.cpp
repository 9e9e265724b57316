#include "texel/kernels/Compress.h"

#include "cpu/KernelRow.h"

namespace tb::cpu {

template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc1To5>, Operands, texel::OutputElement, int);
template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc6h>, Operands, texel::OutputElement, int);
template std::uint32_t runRow(texel::EncodeBlocks<texel::BlockFamily::Bc7>, Operands, texel::OutputElement, int);

} // namespace tb::cpu
