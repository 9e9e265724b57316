#pragma once

// What KTX 1 and KTX2 share.

#include "io/Decoder.h"

#include <map>

namespace tb::ktx {

constexpr std::string_view kSignature1 = "\xabKTX 11\xbb\r\n\x1a\n";
constexpr std::string_view kSignature2 = "\xabKTX 20\xbb\r\n\x1a\n";
/// The key under which we keep what KTX2 itself cannot say, such as the array's flags.
constexpr const char* kDescriptionKey = "texelbench";

struct Counts {
    std::uint32_t width, height, depth, layers, faces, levels; ///< 0 for an axis that the texture lacks.
};

struct Header2 {
    std::array<char, 12> signature;
    std::uint32_t vulkanFormat, typeSize;
    Counts counts;
    std::uint32_t supercompression, descriptorOffset, descriptorBytes, metadataOffset, metadataBytes;
    std::uint64_t globalDataOffset, globalDataBytes;
};
static_assert(sizeof(Header2) == 80);

struct LevelEntry {
    std::uint64_t offset, bytes, uncompressedBytes;
};

Result<Descriptor> descriptorFrom(const Counts& counts, Format format);

using Metadata = std::map<std::string, std::string>;

/// Keys are in lower case, because writers misspell them. Damaged entries end the list without an error.
Result<Metadata> readMetadata(const InputFile& file, size_t offset, size_t bytes, bool bigEndian);

} // namespace tb::ktx
