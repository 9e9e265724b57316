#pragma once

#include "bench/CopyRun.h"
#include "codegen/CodeExport.h"

namespace tb {

/// The focus array's winning upload, or else its first copy. Null where it has none.
const CopyResult* usualCopyForCode(const CopyRun& run);

/// Why no API has a program for this copy, or nothing.
std::string whyNoProgram(const CopyResult& result);

/// A program that makes this copy of the run in the same manner. It is for CUDA, whichever device was timed.
Result<std::string> programFor(CodeApi api, const CopyRun& run, const CopyResult& result);

} // namespace tb
