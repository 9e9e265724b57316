#pragma once

#include "device/TransferRecord.h"
#include "engine/State.h"

namespace tb {

/// A copy that the user caused, with the open array that it was for.
struct LoggedTransfer {
    std::string device;
    TransferRecord record;
    ArrayId array = ArrayId::None; ///< None where the array failed to open, or the job was for none.
    std::string openedAs;          ///< The array's name, for copies that were made while it was being opened.
    bool isTemporary = false;      ///< The copy touched not that array, but one that its work has made.
};

} // namespace tb
