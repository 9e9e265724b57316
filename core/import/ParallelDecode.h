#pragma once

#include "base/Progress.h"
#include "io/Registry.h"

namespace tb {

/// Where the texels of several files go. Files are named by their index.
struct DecodeReceiver {
    /// These two are called on the decoding threads.
    std::function<bool(size_t file, size_t level, size_t image)> wants;
    std::function<void(Narrowed)> countNarrowed;
    /// These two are called on the thread that called decodeInParallel(), so they may use its device.
    std::function<Result<void>(size_t file, const Region&, Bytes)> write;
    std::function<Result<void>(size_t file)> finish;
};

/// Decodes files on several threads. Each waits while its slab is handed over, so nothing is copied and memory stays
/// bounded. Meanwhile the progress is advanced, which keeps the canvas live. Stops at the first error.
Result<void> decodeInParallel(const std::vector<const SourceFile*>& files, const DecodeReceiver& receiver,
                              Progress& progress);

} // namespace tb
