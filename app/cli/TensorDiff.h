#pragma once

// What `diff` does with two files of tensors.

#include "app/cli/DiffOptions.h"
#include "import/TensorInput.h"
#include "measure/Compare.h"

namespace tb::cli {

struct ComparedEntry {
    std::string name;
    Comparison comparison;
    Descriptor descriptor; ///< Of the array that the worst place is in.
};

struct ComparedTensors {
    std::vector<ComparedEntry> entries; ///< At least one. One that an input lacks differs infinitely.
    size_t worst = 0;                   ///< The entry that ranks highest. No other has an SSIM.
    std::vector<std::string> mismatches;
    std::vector<UncomparedValues> uncompared;
};

/// Compares the values in their own types, entry by entry. Empty where the request's two inputs are better compared as
/// arrays: where one is no tensor, or both are arrays as they stand.
Result<std::optional<ComparedTensors>> compareTensorInputs(Invocation& invocation, const ImportRequest& both,
                                                           const DiffOptions& options);

} // namespace tb::cli
