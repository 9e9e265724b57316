#pragma once

// The values along a line of an array, or along an axis of a tensor.

#include "base/Progress.h"
#include "model/Layout.h"
#include "model/Tags.h"
#include "tensor/TensorInfo.h"

namespace tb {

class Device;
struct TensorSlice;
struct Texture;

constexpr size_t kMostProfileSamples = size_t{1} << 20;

/// Between the centers of two texels of one level. It has one sample for each texel of its longest axis, with both
/// ends.
struct ProfileLine {
    size_t level = 0;
    texel::Int3 from{};
    texel::Int3 to{};

    size_t samples() const;
    /// A sample that lies halfway between two texels gets the later one.
    texel::Int3 texelNearest(size_t sample) const;

    bool operator==(const ProfileLine&) const = default;
};

/// Neighbouring elements along one axis of a tensor.
struct ElementRun {
    Index first;
    size_t axis = 0;
    size_t count = 1;

    bool operator==(const ElementRun&) const = default;
};

struct ProfileChannel {
    std::string name;
    std::vector<Number> values; ///< One for each sample.
};

using ProfileChannels = std::vector<ProfileChannel>;

struct LineLength {
    double value = 0;
    std::string unit; ///< "texels" without a spacing, and empty for a spacing that names no unit.

    /// "12.5 mm".
    std::string text() const;
    /// "distance (mm)".
    std::string axisTitle() const;
    /// Of a sample from the first.
    double distanceOf(size_t sample, size_t samples) const;
};

/// By the spacing of the tags, or else in texels of the line's level.
LineLength lengthOf(const Descriptor& descriptor, const Tags& tags, const ProfileLine& line);

/// The values that a fetch gives or, of a tensor, its own. Between texels they are interpolated linearly, except
/// labels, which take the nearest. Only the texels around the line are read, and the copies are not logged.
Result<ProfileChannels> measureLine(const Texture& texture, const ProfileLine& line, Device& device,
                                    Progress& progress);

/// For each channel that the slice shows. A run along the channels' own axis gives one.
Result<ProfileChannels> measureRun(const TensorSlice& slice, const ElementRun& run);

/// A column of distances, and one for each channel.
std::string profileToCsv(const ProfileChannels& channels, const LineLength& length);

} // namespace tb
