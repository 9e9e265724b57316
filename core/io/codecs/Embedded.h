#pragma once

// What files carry beside their texels: our description of the array, and the metadata of other programs.

#include "io/Encoder.h"

namespace tb {

/// The name under which a file keeps our description.
constexpr const char* kEmbeddedDescriptionKey = "texelbench";

/// The array's description on one line, in ASCII.
std::string embeddedDescription(const TexelSource& source);
/// False for ordinary color with this kind of alpha, which a picture file describes well enough by itself.
bool needsDescription(const Tags& tags, Alpha alpha);
/// Takes the shape, the format's name and the tags from it. Other programs copy a description along when they change a
/// file, so it counts only while it fits the texels.
void adoptEmbeddedDescription(std::string_view json, Decoder& decoder);

void keepMetadata(std::vector<MetadataEntry> entries, Decoder& decoder);
/// The entries that a writer is to put back, which are those of its own kind of file.
std::vector<MetadataEntry> metadataToWrite(const TexelSource& source);

/// For a file of which only the first of `frames` is read.
void omitFrames(size_t frames, Decoder& decoder);

/// For CMYK that is read as RGB.
void omitInks(Tags& tags, Notes& notes);

} // namespace tb
