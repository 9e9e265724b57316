#pragma once

#include "document/Change.h"
#include "edits/EditPart.h"
#include "pixels/PixelWork.h"

// For edits that change texels where they are. They take any region of any format, and see a block or YUV array in its
// decoded format.

namespace tb {

/// Gives the kernel for a piece of the array. `piece` is where the kernel's texels lie in it.
using KernelForPiece = std::function<texel::Kernel(const Region& piece)>;

/// The whole of such an edit: announces the target, runs the kernel in place, notes what was clamped, and lets the mips
/// follow. The kernel must spare the channels that the target leaves out.
Result<void> runOnTarget(Change& change, const EditTarget& target, const KernelForPiece& kernelFor);
/// Only runs the kernel.
Result<void> runOnTexels(Change& change, const Region& region, const KernelForPiece& kernelFor, PixelWork& work);

/// The same whole edit for a conversion of each texel within the decoded format.
Result<void> convertTarget(Change& change, const EditTarget& target, const texel::Conversion& conversion);

/// For a `write` of plain texels that takes all channels: those outside `channels` get their bits back, by way of the
/// host.
Result<void> writeChannels(const ArrayRegion& texels, unsigned channels, PixelWork& work,
                           const PixelWork::PlainChange& write);
/// The same within PixelWork::modify().
Result<void> modifyChannels(Change& change, const Region& region, unsigned channels, PixelWork& work,
                            const PixelWork::PlainChange& write);

/// The kernel that leaves the channels of a plain format as they are, until some of its fields are set.
texel::Adjust neutralAdjust(Format format, unsigned channels);

/// Reads one number for each channel, or a single number. That applies to color, and alpha gets `neutral`. If
/// `channels` names only alpha, the number applies to alpha.
Result<texel::Double4> parsePerChannel(Format format, const Tags& tags, unsigned channels, std::string_view text,
                                       double neutral);

/// Says where parsePerChannel() spares a fourth channel that is only guessed to be alpha. Fails where that is a
/// tensor's, and its values are none that alpha has.
Result<void> checkGuessedAlpha(Change& change, const EditTarget& target, std::string_view text);

} // namespace tb
