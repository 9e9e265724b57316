#pragma once

#include "measure/BlockReadout.h"
#include "sampler/TextureUnit.h"

namespace tb {

class Array;
class Device;

struct TouchedTexel {
    Tap tap;           ///< With the weights of all the times that it is read.
    std::string place; ///< In the array: "3, 4", "3, 4 on +X, mip 2" or "border".
    texel::Double4 value{};
    std::optional<BlockReadout> block; ///< Where it is fetched as block-compressed.
};

/// One fetch: what the device returned, and what the model of the texture unit says of how.
struct FetchExplanation {
    Descriptor viewed;
    Sampling sampling;
    FetchPoint point;
    texel::Float3 extent; ///< As coordinateExtent() gives it.
    std::string call;
    int channels = 1; ///< Of `value` and `exact`.
    bool integers = false;
    texel::Double4 value{};
    texel::Double4 exact{};
    std::vector<TouchedTexel> texels; ///< For gather, in the order of its result.
    double lod = 0;
    int probes = 1;
    /// Where the model is approximate or differs from the device, a sentence that says so.
    std::string caveat;

    /// `value` less `exact`, in the channel where they differ most.
    double error() const;
    /// With the digits that tell a float from its neighbours.
    std::string numberText(double number) const;
};

Result<FetchExplanation> explainFetch(Array& array, const Sampling& sampling, const FetchPoint& point, Device& device);

/// "77/256".
std::string weightText(double weight);

} // namespace tb
