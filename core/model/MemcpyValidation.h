#pragma once

#include "model/Memcpy.h"
#include "model/Validation.h"

namespace tb {

struct MemcpyValidation {
    /// Why the call fails, crashes or overruns its buffer. A mistake is named once, and not again by what it causes.
    std::vector<Problem> problems;
    /// What is legal, but probably not meant.
    std::vector<Problem> warnings;
    /// A valid copy with the numbers that the fixes name. Empty if they name none, or if numbers cannot mend it.
    std::optional<Memcpy> fixed;

    bool isValid() const { return problems.empty(); }
};

/// Fails unless one end at least is an array, and each array has the level and plane that the copy names.
Result<void> checkMemcpyEnds(const Memcpy& copy);

/// Judges a copy as CUDA does, by the rules that tests/data/h100/copies.tsv.gz shows. checkMemcpyEnds() must accept it,
/// and its arrays must have legal descriptors.
MemcpyValidation validateMemcpy(const Memcpy& copy);

/// The copy of the whole level, in each API that can do it with one call. Between two arrays, it is what both hold.
std::vector<Memcpy> wholeLevelCopies(const Memcpy& copy);

} // namespace tb
