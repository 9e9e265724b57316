#pragma once

#include "document/InputLog.h"
#include "import/ArraySource.h"
#include "import/InputSet.h"

namespace tb {

/// `fingerprint` is that of the source's files when they were read or written.
inline InputStamp inputStamp(const ArraySource& source, std::uint64_t fingerprint)
{
    std::vector<Path> inputs = inputsOf(source);
    for (Path& input : inputs)
        input = input.has_filename() ? input : input.parent_path();
    return {inputs.size() > 2 ? counted(inputs.size(), "file") : fileNames(inputs), fingerprint,
            [source] { return fingerprintOf(source); }};
}

/// Tells this thread's InputLog, if it has one. Call it before the files are read.
inline void logInputs(const ImportRequest& request)
{
    if (InputLog* log = InputLog::current())
        log->add(inputStamp(request, fingerprintOf(request)));
}

} // namespace tb
