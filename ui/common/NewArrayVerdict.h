#pragma once

#include "limits/Creation.h"

#include <QString>

namespace tb::ui {

/// What New Array says of a descriptor, and the ways out that it offers.
struct NewArrayVerdict {
    bool canCreate = false;
    QString feedback;
    QString memory;
    bool lacksMemory = false;
    /// Can be made where the descriptor was refused: on the profile or, once that takes it, on the device.
    std::optional<Descriptor> fix;
    QString fixText;
    std::optional<Descriptor> reshaped; ///< Another shape that keeps every texel, and can be made.
};

/// `here` is the verdict of the current device, whose room is `device`. `profile` may be null.
NewArrayVerdict judgeNewArray(const Descriptor& asked, Shape shape, const Room& device, const CreationVerdict& here,
                              const Limits* profile);

} // namespace tb::ui
