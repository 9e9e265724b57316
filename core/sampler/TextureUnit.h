#pragma once

#include "sampler/Blending.h"
#include "sampler/Footprint.h"
#include "texel/Storage.h"

#include <functional>

namespace tb {

/// Where a texel of a texture is stored.
struct StoredPlace {
    size_t level = 0;
    texel::Int3 element{}; ///< Of the sampled resource, counted in its texels or blocks.
};

/// Gives the bits of an element, which lies within the resource.
using ElementReader = std::function<texel::Bits(const StoredPlace&)>;

/// A model of an H100's texture unit, for one texture or surface object and one call. Any thread may use it.
/// docs/sampling.md has its rules and how closely it agrees with the hardware.
class TextureUnit {
public:
    /// The sampling must have no problem.
    TextureUnit(const Descriptor& descriptor, const Sampling& sampling);

    /// The words that the call returns, in wordEncoding().
    texel::Bits fetch(const FetchPoint& point, const ElementReader& read) const;
    /// The same for many points, and much faster, where each level of the sampled resource lies in host memory.
    void fetch(std::span<const FetchPoint> points, std::span<const texel::LinearPlane> levels,
               texel::Bits* words) const;
    /// The same with no rounding of coordinates, weights, levels or values.
    texel::Double4 fetchExactly(const FetchPoint& point, const ElementReader& read) const;

    Footprint footprintOf(const FetchPoint& point, Precision precision = Precision::Hardware) const;
    /// Empty for the border, and for a block that a view's level lacks.
    std::optional<StoredPlace> placeOf(const Tap& tap) const;
    /// What the filter gets for a tap.
    texel::Double4 valueOf(const Tap& tap, const ElementReader& read) const;

private:
    class Batch;

    Footprint footprintOnSurface(const FetchPoint& point) const;
    texel::Bits elementOf(const Tap& tap, const ElementReader& read) const;
    FilterInput inputOf(const Tap& tap, const ElementReader& read) const;
    texel::Bits resultOf(const FilterTaps& taps) const;
    texel::Bits gathered(const FilterInput* inputs) const;

    Sampling m_sampling;
    Descriptor m_stored;
    Encoding m_words;
    TexelDecoder m_decoder;
    Addressing m_hardware;
    Addressing m_exact;
    std::vector<texel::Int3> m_elements; ///< Of each stored level.
    size_t m_firstLevel = 0;
    int m_firstImage = 0;
    int m_blockShift = 0;
    bool m_roundsLoneTexels = false; ///< A point fetch passes the filter too, which widens some codes.
};

/// Why the model may differ from the hardware by more than rounding, as a sentence; empty where it does not.
std::string whyApproximate(const Descriptor& descriptor, const Sampling& sampling);

} // namespace tb
