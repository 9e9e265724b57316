#pragma once

#include "sampler/Lanes.h"
#include "sampler/Sampler.h"

namespace tb {

/// The number system that the texture unit filters a channel in. Each rounds in its own way.
enum class Arithmetic : std::uint8_t { Float, Half, Srgb, Unorm16, Snorm8, Snorm16, Integer };

/// One texel as the filter gets it.
struct FilterInput {
    texel::Bits words; ///< What a point-filtered fetch of it returns.
    texel::Vec4<std::int32_t>
        codes; ///< For the arithmetics other than Float and Half: the whole number that is weighted.
};

/// From 0 to 15.
inline int placeInBlock(int x, int y)
{
    return (y & 3) * 4 + (x & 3);
}

/// Decodes the texels of one format as an H100's texture unit does, which for BC1 to BC5 and for sRGB is only near what
/// their specifications say.
class TexelDecoder {
public:
    /// `format` is the viewed one, and not YUV.
    TexelDecoder(Format format, const Sampler& sampler);

    /// `element` is a texel, or a block with the texel's place in it, from 0 to 15.
    FilterInput decode(const texel::Bits& element, int place) const;
    /// The same for many texels. With `isForBlending`, it may leave out the words that blend() does not read.
    void decode(std::span<const texel::Bits> elements, const int* places, bool isForBlending,
                FilterInput* inputs) const;
    const FilterInput& border() const { return m_border; }
    Arithmetic arithmetic(int channel) const { return channel < m_srgbChannels ? Arithmetic::Srgb : m_arithmetic; }
    /// The channels from this one on are constants.
    int channels() const { return m_channels; }
    double valueOf(const FilterInput& input, int channel) const;

    /// The texel's values by the specifications.
    texel::Double4 decodeExactly(const texel::Bits& element, int place) const;

private:
    texel::Vec4<std::int32_t> codesOf(const texel::Bits& element, int place) const;
    FilterInput fromCodes(IntLanes codes) const;
    std::int32_t borderCode(float value, int channel) const;

    Encoding m_encoding;
    Encoding m_codeEncoding; ///< Of the codes that the block decoders give.
    int m_channels;
    int m_srgbChannels;
    bool m_integers;
    bool m_addsAlpha;
    Arithmetic m_arithmetic;
    Lanes m_fullScale{1, 1, 1, 1};
    FilterInput m_border{};
};

/// The texture unit's table from an sRGB code to linear light.
float hardwareSrgbToLinear(int code);

} // namespace tb
