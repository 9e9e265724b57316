#pragma once

#include "base/Progress.h"
#include "model/Layout.h"
#include "texel/RawStatistics.h"
#include "texel/kernels/Kernel.h"

namespace tb::cpu {

using Source = texel::Source<texel::LinearStorage>;

struct Operands {
    Source source;
    Source second;
    texel::LinearStorage target;
};

/// Runs a kernel on all cores and returns how many values it clamped. Stops early once `progress` is cancelled.
size_t runKernel(const texel::Kernel& kernel, const Operands& operands, Format format, Extent size,
                 const Progress& progress);

texel::RawStatistics gatherStatistics(const Source& source, const texel::StatisticsPass& pass);

} // namespace tb::cpu
