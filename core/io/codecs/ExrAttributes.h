#pragma once

// What an EXR header says beyond its channels.

#include "io/Encoder.h"

#include <ImfForward.h>

namespace tb {

/// Takes the primaries, the windows and our description, and keeps the attributes that are not about the file's layout.
void readExrAttributes(const Imf::Header& header, Decoder& decoder);
/// The reverse.
void writeExrAttributes(const TexelSource& source, Imf::Header& header);

/// For each channel of the array; empty for one that is not written.
std::vector<std::string> exrChannelNames(const TexelSource& source);

/// Writes the file that the array came from again, with the array in the place of its layer.
Result<void> rewriteExr(OutputFile& file, const TexelSource& source);

} // namespace tb
