#pragma once

#include "recovery/Journal.h"
#include "recovery/Workspace.h"

#include <map>

namespace tb {

/// What earlier runs have left.
struct Leftovers {
    std::vector<FoundJournal> journals;        ///< Of arrays that were never saved, oldest first.
    std::map<std::string, ViewSettings> views; ///< By the array's key.
    Workspace last;                            ///< That of the latest run, with the arrays of others that crashed.
    Notes notes;
};

} // namespace tb
