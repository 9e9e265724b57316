#pragma once

#include "base/Remedy.h"

namespace tb::cli {

/// `text`, followed by a sentence that names the options for the remedy, if there is one.
std::string withRemedy(const std::string& text, const Remedy& remedy);

} // namespace tb::cli
