#pragma once

#include "batch/Conversion.h"
#include "batch/FileClaims.h"

#include <vector>

namespace tb {

struct BatchPlan {
    std::vector<Conversion> conversions; ///< Each has one input.
    std::vector<size_t> existing;        ///< The indices of those whose output is there already.
    FileClaims claims;
    Notes notes;
    bool overlaps = true; ///< Otherwise one file ends before the next begins.
};

/// Makes one conversion for each file that `pattern` names as an input. A folder gives its images, but not those of its
/// subfolders. So does a name with wildcards, such as maps/*_ao.png, unless a file is called that. The output's path
/// and the steps may have the fields of NameFields.h. Fails where the outputs would get in each other's way or in that
/// of the inputs. It reads no texels.
Result<BatchPlan> planBatch(const Conversion& pattern);

} // namespace tb
