#pragma once

#include "capture/Capture.h"
#include "io/CaptureFormat.h"

#include <functional>

// The meaning of the arguments that the agent has recorded. These throw where a field is missing.
namespace tb {

/// The resource that a record's field "resource" names, or null if it has none.
using ResourceLookup = std::function<const CapturedResource*(const CaptureRecord&)>;

/// Fails, with the field's name, where a number is no enumerator.
Result<Sampler> samplerOfRecord(const CaptureRecord& texture, const Descriptor& descriptor);
std::string samplerText(const Sampler& sampler);
/// "host to Array 1, level 2: 64 bytes x 16 x 1". `buffers` names the source and the target where they lie in one.
std::string copyText(const CaptureRecord& copy, const ResourceLookup& lookUp,
                     const std::array<std::string, 2>& buffers = {});
/// Fills in the details and the problems.
void explainFailure(const CaptureRecord& failure, const Limits& limits, const ResourceLookup& lookUp,
                    CaptureEvent& event);

} // namespace tb
