#pragma once

#include "model/Validation.h"

#include <functional>

namespace tb::rules {

/// A broken rule, with the smallest change that mends it.
struct Finding {
    Problem problem;
    std::function<void(Descriptor&)> repair;
};

using Findings = std::vector<Finding>;

void checkFormat(const Descriptor& descriptor, const Limits& limits, Findings& findings);
void checkFlags(const Descriptor& descriptor, const Limits& limits, Findings& findings);
void checkExtents(const Descriptor& descriptor, Findings& findings);
/// Takes the place of checkFlags() for linear and pitched memory.
void checkLinearMemory(const Descriptor& descriptor, const Limits& limits, Findings& findings);
void checkLimits(const Descriptor& descriptor, const Limits& limits, Findings& findings);

/// For Validation::notKnown.
std::vector<std::string> whatIsNotKnown(const Descriptor& descriptor, const Limits& limits);

} // namespace tb::rules
