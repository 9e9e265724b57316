#pragma once

#include "capture/Shown.h"
#include "device/Backend.h"
#include "device/Device.h"
#include "document/Snapshot.h"
#include "document/Texture.h"
#include "import/ArraySource.h"

#include <any>

namespace tb {

/// What an array is made again from, to reload it. One that came from no file or sample has its first texels.
using KeptSource = std::variant<std::monostate, ArraySource, Snapshot, ShownPtr>;

/// What a job is given on its device's thread.
struct JobContext {
    Device& device;
    Progress& progress;
    std::vector<Texture> arrays; ///< Those of the job's target, in order.
    SpillStore& store;
    const Backends& backends;
    std::function<void(const std::any&)> report; ///< Leads to Engine::reported().

    const Texture& texture() const { return arrays.front(); }
};

} // namespace tb
