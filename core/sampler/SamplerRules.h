#pragma once

#include "model/Validation.h"
#include "sampler/Sampler.h"

namespace tb {

/// What the driver refuses, and what it accepts but a fetch cannot safely use. The descriptor must be valid.
std::vector<Problem> samplingProblems(const Descriptor& descriptor, const Sampling& sampling);
/// Fails with every problem and its fix.
Result<void> checkSampling(const Descriptor& descriptor, const Sampling& sampling);
/// What the driver accepts and then ignores or mangles. The sampling must have no problem.
std::vector<Problem> samplingWarnings(const Descriptor& descriptor, const Sampling& sampling);
/// The same for the places that are fetched.
std::vector<Problem> pointWarnings(const Descriptor& descriptor, const Sampling& sampling,
                                   std::span<const FetchPoint> points);

/// Those of viewFormats() that the driver takes for this array.
std::vector<Format> legalViewFormats(const Descriptor& descriptor);
/// The same settings, less those that have a problem with this array.
Sampling fittedTo(const Descriptor& descriptor, Sampling sampling);

} // namespace tb
