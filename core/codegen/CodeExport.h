#pragma once

#include "base/Error.h"
#include "sampler/Sampler.h"

namespace tb {

enum class CodeApi : std::uint8_t { Runtime, Driver, CuPy };
inline constexpr std::array kCodeApiNames{"runtime", "driver", "cupy"};

/// A complete program that makes such an array, fills it with a pattern, fetches at `point` and at some other places,
/// and checks the values against the model of the texture unit. Fails, with the reason, where the API cannot express
/// the case. The descriptor must be valid.
Result<std::string> generateProgram(CodeApi api, const Descriptor& descriptor, const Sampling& sampling,
                                    const FetchPoint& point);

} // namespace tb
