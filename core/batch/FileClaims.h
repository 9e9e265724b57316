#pragma once

#include "io/InputFile.h"

#include <map>
#include <vector>

namespace tb {

/// Which inputs of a batch read and write which files. The inputs are worked on at the same time, so no file that one
/// of them writes may be read or written by another.
class FileClaims {
public:
    /// Add all readers before the first writer.
    void addReader(const Path& file, const Path& input);
    Result<void> addWriter(const Path& file, const Path& input);

private:
    // By the paths without symbolic links.
    std::map<Path, std::vector<Path>> m_readers;
    std::map<Path, Path> m_writers;
};

} // namespace tb
