#pragma once

// Which part of a tensor is an array, and what array that is.

#include "base/Text.h"
#include "model/Layout.h"
#include "model/Limits.h"
#include "model/Tags.h"
#include "tensor/TensorInfo.h"

namespace tb {

/// The roles of axes, as the letters that name them.
namespace role {
constexpr char kX = 'w';
constexpr char kY = 'h';
constexpr char kZ = 'd';
constexpr char kChannel = 'c';
constexpr char kLayer = 'n';
constexpr char kFace = 'f';
constexpr char kSlider = 'i'; ///< The only one that several axes may have.
} // namespace role

struct Slicing {
    std::string axes; ///< A role for each axis.
    // The run of each axis that is taken. It has one element for a slider, and is short of the whole for an axis that
    // is longer than an array may be. The channels' is not used.
    Index first;
    Index count;
    Index channels; ///< The elements of the channel axis that are taken, in order.
    ComplexPart part = ComplexPart::Both;
    bool asFloats = false; ///< See texel::ElementView.

    std::optional<size_t> axisOf(char role) const;
    /// The role that counts a level's images, or their cubes.
    char depthRole() const { return axisOf(role::kZ) ? role::kZ : role::kLayer; }
    void takeFirstChannels(size_t length);

    bool operator==(const Slicing&) const = default;
};

/// What a user can say about the slice to take.
struct SliceChoice {
    std::string axes;                  ///< Empty for the file's own, or a guess.
    Index index;                       ///< Along the sliders' axes. Empty for no choice.
    std::vector<std::string> channels; ///< Names or numbers.
    ComplexPart part = ComplexPart::Both;

    bool picksPart() const { return !index.empty() || !channels.empty() || part != ComplexPart::Both; }
};

/// A slice of a tensor, without its values.
struct SliceInfo {
    TensorInfo tensor;
    Slicing slicing;
    std::string entry; ///< The tensor's name in its file. May be empty.

    /// The array that shows it, without flags.
    Descriptor descriptor() const;
    /// Those of the array that hold values: 3 where a fourth is added.
    size_t channels() const;
    /// For Provenance::channels.
    int sourceChannels() const { return channels() == 3 ? 3 : 0; }
    texel::ElementView view() const { return {tensor.type, slicing.part, slicing.asFloats}; }
    /// True where it has every value of the tensor.
    bool isWhole() const;
    /// True where the array has those exactly, so that it may stand in for the tensor.
    bool isSameAsArray() const { return isWhole() && !isWide(tensor.type); }

    /// True where its texels are elements that the array's format does not describe: of another type, or three.
    bool hasOwnType() const
    {
        return (!isNative(scalarOf(tensor.type)) || channels() == 3) && slicing.part < ComplexPart::Magnitude;
    }

    /// Of the element that a channel of a texel shows.
    Index indexOf(size_t x, size_t y, size_t image, size_t channel = 0) const;
    /// The slicing that shows an element, with the same roles, and the texel that it then has.
    std::pair<Slicing, Region> showing(const Index& index) const;
    /// As in NumPy: "[3, :, :, 0:1024]".
    std::string text() const;
    /// "C", or "axis 1".
    std::string axisName(size_t axis) const;

    bool operator==(const SliceInfo&) const = default;
};

/// Checks a choice, and fills in the rest. `ownAxes` are those that the file gives, and `wanted` is the shape that the
/// user asked for. A guess is noted. Fails for an empty tensor.
Result<Slicing> chooseSlicing(const TensorInfo& info, const SliceChoice& choice, const std::string& ownAxes,
                              std::optional<Shape> wanted, Notes& notes);

/// For one that was stored, or comes from the window.
Result<void> checkSlicing(const TensorInfo& info, const Slicing& slicing);

/// The same roles, places and channels, as far as a tensor of as many axes has them.
Result<Slicing> carriedOver(const TensorInfo& info, const Slicing& slicing);

/// Gives an axis a role. The axis that had it gets this one's. Fails where no array would come of it.
Result<Slicing> withRole(const TensorInfo& info, Slicing slicing, size_t axis, char role);

/// Makes layers, or else a slider, of a channel axis that is longer than an array's, so that slices cover all of it.
Slicing withoutManyChannels(const TensorInfo& info, Slicing slicing);

/// Shortens the runs until the device allows the array, and that takes at most `mostBytes`.
Slicing fittedSlicing(SliceInfo slice, const Limits& limits, size_t mostBytes);

/// Moves the sliders on by one, the last fastest. Returns false once they are back at the start.
bool stepSliders(const TensorInfo& info, Slicing& slicing);
size_t sliceCount(const TensorInfo& info, const Slicing& slicing);

/// False for blocks, YUV and packed channels.
inline bool hasElements(Format format)
{
    return format.isPlain() && format.encoding() != Encoding::Unorm1010102;
}
/// Of the channels of such a format. Normalized ones count as their codes.
ElementType elementTypeOf(Format format);

using ChannelNumbers = std::array<Number, 4>;

/// Typed values for the channels of a texel: one for all, or one for each. They must suit the tensor's type.
Result<ChannelNumbers> parseElements(const SliceInfo& slice, std::string_view text);

/// What the slice's values are taken to mean where the file does not say.
Tags guessedTags(const SliceInfo& slice);
/// The spacing of `tags` along the axes that the slice has.
Tags withSpacingOf(const SliceInfo& slice, Tags tags);

/// A name for each of `count` channels that are told apart in figures: the file's, the parts of a complex value,
/// letters, or numbers.
std::vector<std::string> channelTitles(const SliceInfo& slice, size_t count);

/// What an array or a file lacks that has only a part of a tensor.
Omission restOfTensor();

/// The slice as a whole tensor of its own, without the sliders' axes.
SliceInfo standingAlone(const SliceInfo& slice);

} // namespace tb
