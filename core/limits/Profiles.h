#pragma once

#include "base/Checked.h"
#include "base/Text.h"
#include "io/InputFile.h"
#include "model/Profile.h"

namespace tb {

/// "h100", or a file.
inline Result<Limits> readProfile(const std::string& name)
{
    if (toLower(name) == "h100")
        return h100Profile();
    return attempting(fmt::format("read the profile {}", name), readTextFile(name, kMiB).and_then(profileFromJson));
}

/// "13.0", or empty for a device that is not CUDA's.
inline std::string driverVersionText(const Limits& limits)
{
    return limits.driverVersion > 0
               ? fmt::format("{}.{}", limits.driverVersion / 1000, limits.driverVersion % 1000 / 10)
               : "";
}

} // namespace tb
