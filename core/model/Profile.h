#pragma once

// A profile is a device's Limits as JSON.

#include "model/Limits.h"

namespace tb {

constexpr int kProfileVersion = 1;

class Fields;
void listFields(Fields& field, Limits& limits);

std::string profileToJson(const Limits& limits);

/// Fails for a newer version, and where a limit that the validator needs is missing.
Result<Limits> profileFromJson(std::string_view json);

/// Recorded on an H100 80GB HBM3. The CPU device enforces it.
const Limits& h100Profile();

} // namespace tb
