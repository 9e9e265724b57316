#pragma once

#include "limits/Room.h"

namespace tb {

/// Whether Texelbench can make an array and, if not, one that it can make.
struct CreationVerdict {
    bool isPossible = false;
    /// What a legal descriptor takes, with the driver's padding where the device tells. 0 for any other.
    size_t bytes = 0;
    /// Legal, with memory of its own, and small enough. Empty where none is needed, and where nothing at all fits.
    std::optional<Descriptor> offer;
    bool isOfferShrunk = false; ///< Memory has made it smaller than the nearest legal descriptor.
};

/// The offer is the nearest legal descriptor. If that is too large, it loses layers or, where not even one of them
/// fits, shrinks in proportion. It then leaves a sixteenth of the memory, or 256 MiB at most, for showing and editing
/// it. `intended` is as for validate().
CreationVerdict judgeCreation(const Descriptor& asked, std::optional<Shape> intended, const Room& room);

} // namespace tb
