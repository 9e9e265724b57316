#pragma once

#include "app/cli/Report.h"
#include "app/cli/Verb.h"
#include "model/Validation.h"
#include "sampler/Sampler.h"

namespace tb::cli {

/// The texture descriptor and the resource view.
Options textureOptions();
/// Those and the call.
Options samplerOptions();
bool hasSamplerOptions(const Arguments& arguments);

struct SamplingRequest {
    Sampling sampling;
    FetchPoint point; ///< With the LOD and the gradients.
};

/// For a valid descriptor. The result may have problems.
Result<SamplingRequest> readSampling(const Arguments& arguments, const Descriptor& descriptor);
/// The same, but it fails for a problem, and reports the warnings.
Result<SamplingRequest> readUsableSampling(const Arguments& arguments, const Descriptor& descriptor, Report& report);

/// On standard error, and at the end of the object's "warnings".
void reportWarnings(Report& report, const std::vector<Problem>& warnings);

} // namespace tb::cli
