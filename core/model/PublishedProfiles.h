#pragma once

// GPUs that nobody has recorded for Texelbench, from the CUDA Programming Guide's table of limits.

#include "model/Limits.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tb {

inline constexpr std::string_view kPublishedRemark =
    "These limits are NVIDIA's published ones. They were not recorded on a GPU, and other attributes are not known.";

/// The cards from the oldest on, once for each size of memory, and then the compute capabilities.
const std::vector<Limits>& publishedProfiles();
/// False for a bare compute capability.
bool isCard(const Limits& published);

/// By a name as people type it or drivers give it: "rtx4090", "NVIDIA A100-SXM4-40GB", "sm_86", "8.6". The H100 is the
/// recorded one. A card that comes in two sizes has no known memory unless the name gives it.
std::optional<Limits> findBuiltInProfile(std::string_view name);
/// Lines that list every name.
std::string builtInProfilesText();

/// The attributes that the validator reads and a published profile lacks.
std::vector<std::string> attributesNotKnown(const Limits& limits);

} // namespace tb
