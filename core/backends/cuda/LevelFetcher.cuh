#pragma once

#include "cuda/DeviceStorage.cuh"
#include "cuda/Launches.h"
#include "texel/Coordinates.h"

namespace tb::cuda {

static __device__ __noinline__ texel::Float4 fetchYuv(const DeviceTexture& texture, texel::Int3 size, texel::Float4 at)
{
    const texel::Source<const texel::LinearStorage&> source{texture.linear, texture.format, size};
    return texel::fetchDecoded(source, texture.yuv, texel::texelAtCoordinate(at, texture.shape, size));
}

/// Point-filtered fetches from one level.
struct LevelFetcher {
    const DeviceTexture& texture;
    texel::Shape shape; ///< The texture's, as a constant where the kernel knows it.
    texel::Int3 size;
    float level;
    texel::Float3 scale{1, 1, 1}; ///< From texels to the texture's coordinates.
    const texel::Tone* tone;      ///< Where drawing.

    __device__ LevelFetcher(const DeviceTexture& whole, texel::Shape knownShape, int index, texel::Int3 levelSize,
                            const texel::Tone* drawnWith = nullptr)
        : texture(whole), shape(knownShape), size(levelSize), level(static_cast<float>(index)), tone(drawnWith)
    {
        if (texture.normalizedCoordinates)
            scale = {1.F / static_cast<float>(size.x), 1.F / static_cast<float>(size.y),
                     1.F / static_cast<float>(size.z)};
    }

    __device__ texel::Float4 operator()(texel::Int3 at) const
    {
        // A float does not hold every index of linear memory.
        if (shape == texel::Shape::Linear)
            return valueOf(tex1Dfetch<uint4>(texture.object, at.x));
        return valueAt(texel::centerOf(at, shape, size));
    }

    __device__ uint4 wordsOf(texel::Int3 at) const
    {
        return shape == texel::Shape::Linear ? tex1Dfetch<uint4>(texture.object, at.x)
                                             : wordsAt(texel::centerOf(at, shape, size));
    }

    /// The stored bits of a texel of a plain format, recovered from what a fetch returns.
    __device__ texel::Bits bitsAt(texel::Int3 at) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        auto fields = texel::bitCast<texel::Bits>(wordsOf(at));
        TB_UNROLL
        for (int c = 0; c < 4; ++c) {
            const auto value = texel::bitCast<float>(fields[c]);
            if (c >= texture.format.channels)
                fields[c] = 0;
            else if (encoding == texel::Encoding::F16)
                fields[c] = texel::floatToHalf(value);
            else if (texel::isNormalized(encoding))
                fields[c] = static_cast<std::uint32_t>(
                    __float2int_rn(value * static_cast<float>(texel::fullScaleCode(encoding, c))));
        }
        return texel::packFields(encoding, fields);
    }

    __device__ texel::Float4 valueAt(const texel::Float4& at) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        if (shape != texel::Shape::ThreeD && encoding == texel::Encoding::Yuv)
            return fetchYuv(texture, size, at);
        return valueOf(wordsAt(at));
    }

    __device__ texel::Float4 valueOf(uint4 fetched) const
    {
        const texel::Encoding encoding = texture.format.encoding;
        const auto words = texel::bitCast<texel::Bits>(fetched);
        if (!texel::isInteger(encoding))
            return texel::bitCast<texel::Float4>(words);
        if (tone != nullptr && tone->origin != 0)
            return tone->fromIntegers(words, texel::isSignedInteger(encoding));
        return texel::unpack<float>(texel::isSignedInteger(encoding) ? texel::Encoding::I32 : texel::Encoding::U32,
                                    words);
    }

    /// The texture's descriptor, not the template argument, decides whether the four words are integers or floats.
    __device__ uint4 wordsAt(const texel::Float4& at) const
    {
        const int layer = static_cast<int>(at[3]);
        const float x = at[0] * scale.x;
        const float y = at[1] * scale.y;
        const cudaTextureObject_t object = texture.object;
        switch (shape) {
        case texel::Shape::OneD: return tex1DLod<uint4>(object, x, level);
        case texel::Shape::Linear: return tex1Dfetch<uint4>(object, static_cast<int>(at[0]));
        case texel::Shape::Pitch2D:
        case texel::Shape::TwoD: return tex2DLod<uint4>(object, x, y, level);
        case texel::Shape::ThreeD: return tex3DLod<uint4>(object, x, y, at[2] * scale.z, level);
        case texel::Shape::OneDLayered: return tex1DLayeredLod<uint4>(object, x, layer, level);
        case texel::Shape::TwoDLayered: return tex2DLayeredLod<uint4>(object, x, y, layer, level);
        case texel::Shape::Cubemap: return texCubemapLod<uint4>(object, at[0], at[1], at[2], level);
        default: return texCubemapLayeredLod<uint4>(object, at[0], at[1], at[2], layer, level);
        }
    }
};

} // namespace tb::cuda
