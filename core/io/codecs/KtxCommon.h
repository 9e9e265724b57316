#pragma once

// What KTX 1 and KTX2 share.

#include "io/Decoder.h"

#include <map>

namespace tb::ktx {

constexpr std::string_view kSignature1 = "\xabKTX 11\xbb\r\n\x1a\n";
constexpr std::string_view kSignature2 = "\xabKTX 20\xbb\r\n\x1a\n";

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

/// The transfer functions of a data format descriptor. The first row of a curve is the one that is written.
constexpr std::array<std::pair<std::uint8_t, texel::Transfer>, 8> kDfdTransfers{{{1, {ColorSpace::Linear}},
                                                                                 {2, {ColorSpace::Srgb}},
                                                                                 {3, {ColorSpace::Bt709}},
                                                                                 {7, {ColorSpace::Gamma, 2.4F}},
                                                                                 {8, {ColorSpace::Hlg}},
                                                                                 {10, {ColorSpace::Pq}},
                                                                                 {12, {ColorSpace::Gamma, 2.6F}},
                                                                                 {18, {ColorSpace::Gamma, 2.2F}}}};

struct LevelEntry {
    std::uint64_t offset, bytes, uncompressedBytes;
};

Result<Descriptor> descriptorFrom(const Counts& counts, Format format);

using Metadata = std::map<std::string, std::string>;

/// Keys that start with "KTX" are in lower case, because writers misspell them. Damaged entries end the list without an
/// error.
Result<Metadata> readMetadata(const InputFile& file, size_t offset, size_t bytes, bool bigEndian);

/// Takes the orientation and the swizzle, and keeps the entries that other programs have added.
Result<void> adoptMetadata(const Metadata& metadata, Decoder& decoder);

/// For BC1 without alpha, whose blocks may say black where CUDA's say transparent. Reads them to find out.
Result<void> keepBc1Opaque(const InputFile& file, Decoder& decoder);

} // namespace tb::ktx
