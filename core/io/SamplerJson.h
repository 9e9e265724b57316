#pragma once

#include "base/Error.h"
#include "sampler/Sampler.h"

namespace tb {

/// One JSON object. The file or message that holds it carries the version.
std::string samplerToJson(const Sampler& sampler);
/// Fields that are missing get the values of a default Sampler.
Result<Sampler> samplerFromJson(std::string_view json);

} // namespace tb
