#pragma once

// From the requests that name arrays by id to the jobs that make and compute them.

#include "document/Lineage.h"
#include "engine/Engine.h"
#include "engine/JobContext.h"
#include "userkernel/UserKernel.h"

namespace tb {

struct CreatedArray {
    LoadedArray loaded;
    KeptSource source;
    std::optional<std::uint64_t> fingerprint; ///< Of the source's files, where they give this array.
    std::optional<ReferenceFit> fit;
};

/// Replaces the array with what a source gives.
struct ReloadEdit {
    KeptSource source;
    bool keepsSlicing = true;

    static constexpr Replay kReplay = Replay::FromNothing;
    std::string name() const { return "Reload"; }
    Result<void> apply(Change& change) const;
};

/// `fingerprint` is that of the source's files when they were read or written.
Derivation derivationFrom(const KeptSource& source, std::optional<std::uint64_t> fingerprint);
/// How an array was made that has just been created.
Derivation derivationOf(const ArrayOrigin& origin, const CreatedArray& created);

/// The arrays that an origin reads.
std::vector<ArrayId> arraysOf(const ArrayOrigin& origin);
/// The context has those arrays. The last two are for loadArray().
Result<CreatedArray> createArray(const ArrayOrigin& origin, JobContext& context,
                                 const std::shared_ptr<ReadAhead>& readAhead, const RegionLoaded& regionLoaded);
std::optional<std::uint64_t> fingerprintOfKept(const KeptSource& source);
/// Fails where one of the kernel's arrays has been closed, or has left the first one's device.
Result<KernelEdit> kernelEdit(const RunKernel& run, const EngineParts& parts);

} // namespace tb
