#pragma once

#include "io/InputFile.h"

#include <vector>

namespace tb {

/// Orders runs of digits by value, and ignores letter case.
void sortNaturally(std::vector<Path>& paths);

/// Natural order, except that numbers with a sign or a fraction go by their value: z-2, z-1, z0, z0.25, z0.5.
/// Refuses names that give one order as decimals and another as versions, where nothing tells which they are.
Result<void> sortAsSeries(std::vector<Path>& paths);

/// A path without its numbers and its extension, which the files of one series share. Empty where its name has no
/// number.
std::string seriesOf(const Path& path);

/// The path without its extension. The ".25" of "z0.25" is none.
Path withoutExtension(const Path& path);

/// True for the order in which a shell expands `*`: by bytes, or by the collation of the user's locale.
bool isInShellOrder(std::span<const Path> paths);

/// For paths that nobody put in order, such as dropped files. Import then sorts them as it does a folder's.
std::vector<Path> inShellOrder(std::vector<Path> paths);

} // namespace tb
