#include "io/mobile/Astc.h"

#include "base/Parallel.h"
#include "io/mobile/BitReader.h"
#include "texel/Half.h"

#include <astcenc.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <span>

namespace tb::mobile {
namespace {

constexpr size_t kAstcBlockBytes = 16;
using AstcContext = std::shared_ptr<astcenc_context>;

Result<void> checkAstcenc(astcenc_error status)
{
    if (status == ASTCENC_SUCCESS)
        return {};
    return fail(status == ASTCENC_ERR_OUT_OF_MEM ? ErrorKind::OutOfMemory : ErrorKind::UnsupportedFile,
                "Its ASTC cannot be decoded; astcenc reports: {}.", astcenc_get_error_string(status));
}

Result<AstcContext> makeAstcContext(AstcFootprint footprint, AstcProfile profile, size_t threads)
{
    constexpr std::array kProfiles{ASTCENC_PRF_LDR, ASTCENC_PRF_LDR_SRGB, ASTCENC_PRF_HDR};
    astcenc_config config{};
    TB_TRY(checkAstcenc(astcenc_config_init(kProfiles[static_cast<size_t>(profile)], footprint.width, footprint.height,
                                            1, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, &config)));
    return catchingBadAlloc([&]() -> Result<AstcContext> {
        astcenc_context* context = nullptr;
        TB_TRY(checkAstcenc(astcenc_context_alloc(&config, static_cast<unsigned>(threads), &context)));
        return AstcContext(context, astcenc_context_free);
    });
}

bool isHdrBlock(astcenc_context& context, Bytes block)
{
    constexpr unsigned kConstantBlock = 0x1fc;
    const auto isHdrMode = [](unsigned mode) {
        return mode == 2 || mode == 3 || mode == 7 || mode == 11 || mode >= 14;
    };
    BitReader bits(block);
    if (bits.read(9) == kConstantBlock)
        return bits.read(1) != 0;
    bits.skip(2);
    const unsigned partitions = bits.read(2) + 1;
    if (partitions == 1)
        return isHdrMode(bits.read(4));
    bits.skip(10);
    if (bits.read(2) == 0)
        return isHdrMode(bits.read(4));

    // Partitions that differ in their endpoint modes keep some bits of those below the weights, wherever these end.
    astcenc_block_info info;
    return astcenc_get_block_info(&context, reinterpret_cast<const std::uint8_t*>(block.data()), &info) ==
               ASTCENC_SUCCESS &&
           std::ranges::any_of(std::span(info.color_endpoint_modes, info.partition_count), isHdrMode);
}

bool anyHdrBlock(astcenc_context& context, Bytes blocks)
{
    for (size_t offset = 0; offset < blocks.size(); offset += kAstcBlockBytes) {
        if (isHdrBlock(context, blocks.subspan(offset, kAstcBlockBytes)))
            return true;
    }
    return false;
}

/// Fills `values` with RGBA floats, which are the exact halves of the specification, or NaN for an illegal block.
Result<void> decodeAstcFloats(astcenc_context& context, size_t threads, Bytes blocks, Extent size, void* values)
{
    astcenc_image image{static_cast<unsigned>(size.width), static_cast<unsigned>(size.height), 1, ASTCENC_TYPE_F32,
                        &values};
    const astcenc_swizzle asItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
    TB_TRY(checkAstcenc(astcenc_decompress_reset(&context)));
    // Each call takes blocks until none are left.
    return tryInParallel(threads, 1, [&](size_t thread, size_t /*end*/) {
        return checkAstcenc(astcenc_decompress_image(&context, reinterpret_cast<const std::uint8_t*>(blocks.data()),
                                                     blocks.size(), &image, &asItIs, static_cast<unsigned>(thread)));
    });
}

/// The rounding is done here, because astcenc's own bytes depend on its version, and hide illegal blocks as magenta.
Result<void> packAstcValues(std::span<const float> values, bool isHdr, std::byte* packed)
{
    if (std::ranges::any_of(values, [](float value) { return std::isnan(value); }))
        return fail(ErrorKind::DamagedFile,
                    "It has a block that is not legal in ASTC, so it is damaged. Copy or export it again.");
    for (size_t index = 0; index < values.size(); ++index) {
        if (isHdr) {
            const auto half = static_cast<std::uint16_t>(texel::floatToHalf(values[index]));
            std::memcpy(packed + index * sizeof half, &half, sizeof half);
        } else {
            packed[index] = static_cast<std::byte>(static_cast<int>(values[index] * 255 + 0.5F));
        }
    }
    return {};
}

Result<void> decodeAstc(astcenc_context& context, size_t threads, bool isHdr, Bytes blocks, Extent size,
                        MutableBytes texels)
{
    if (!isHdr && anyHdrBlock(context, blocks))
        return fail(ErrorKind::DamagedFile, "It has HDR blocks, though its format is ASTC without HDR. It is damaged, "
                                            "or was written with the wrong format.");
    const size_t count = 4 * size.width * size.height;
    const HostBuffer floats = TB_TRY(HostBuffer::allocate(count * sizeof(float)));
    TB_TRY(decodeAstcFloats(context, threads, blocks, size, floats.data()));
    const auto* const values = reinterpret_cast<const float*>(floats.data());
    constexpr size_t kValuesPerTask = size_t{1} << 16;
    return tryInParallel(count, kValuesPerTask, [&](size_t begin, size_t end) {
        return packAstcValues({values + begin, values + end}, isHdr, &texels[isHdr ? 2 * begin : begin]);
    });
}

} // namespace

BlockCodec astcCodec(AstcFootprint footprint, AstcProfile profile)
{
    const bool isHdr = profile == AstcProfile::Hdr;
    const auto makeDecoder = [=]() -> Result<DecodeBlocks> {
        const size_t threads = hardwareThreads();
        const AstcContext context = TB_TRY(makeAstcContext(footprint, profile, threads));
        return [=](Bytes blocks, Extent size, MutableBytes texels) {
            return decodeAstc(*context, threads, isHdr, blocks, size, texels);
        };
    };
    return {fmt::format("ASTC {}x{}{}", footprint.width, footprint.height, isHdr ? " HDR" : ""),
            {isHdr ? Encoding::F16 : Encoding::Unorm8, 4},
            profile == AstcProfile::Srgb,
            footprint.width,
            footprint.height,
            kAstcBlockBytes,
            makeDecoder};
}

Failure refuseAstc3d()
{
    return fail(
        ErrorKind::UnsupportedFile,
        "It is compressed as ASTC with 3D blocks, and Texelbench decodes only 2D blocks. Decode it with astcenc "
        "first.");
}

Result<bool> hasHdrBlocks(const InputFile& file, size_t offset, size_t bytes, AstcFootprint footprint)
{
    const AstcContext context = TB_TRY(makeAstcContext(footprint, AstcProfile::Hdr, 1));
    for (size_t done = 0; done < bytes; done += kMiB) {
        const HostBuffer blocks = TB_TRY(file.read(offset + done, std::min(kMiB, bytes - done)));
        if (anyHdrBlock(*context, blocks.bytes()))
            return true;
    }
    return false;
}

} // namespace tb::mobile
