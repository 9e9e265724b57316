#pragma once

#include <string>
#include <string_view>

// A file's name is bytes, which need not be UTF-8.

namespace tb {

/// Valid UTF-8 for any name: each stray byte becomes a character for private use, from U+10FE80 to U+10FEFF.
std::string fileNameToText(std::string_view name);
/// The reverse, which loses nothing.
std::string fileNameFromText(std::string_view text);

} // namespace tb
