#pragma once

#include "model/Tags.h"

#include <QString>

// Which block formats to offer for an array.

namespace tb::ui {

/// Those that are worth comparing for the channels, range, curve and content of an array, the likeliest choice first.
std::vector<Format> suitedBlockFormats(Format format, const Tags& tags);

/// A sentence on what a block format is for.
QString blockFormatPurpose(Format format);

} // namespace tb::ui
