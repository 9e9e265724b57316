#pragma once

#include "io/InputFile.h"

#include <map>
#include <vector>

namespace tb {

/// What messages call the files of a set: by their names, with as many of their folders as tell them apart.
class FileNames {
public:
    explicit FileNames(const std::vector<Path>& files);

    /// "px.png", or "day/px.png" where the set has "night/px.png" too.
    std::string of(const Path& file) const;
    /// "a.png, b.png and 3 more".
    std::string list(const std::vector<Path>& files, size_t limit = 8) const;

private:
    std::map<Path, size_t> m_filesEndingIn;
};

/// Lists files that need only be told from each other.
std::string fileNames(const std::vector<Path>& files, size_t limit = 8);

} // namespace tb
