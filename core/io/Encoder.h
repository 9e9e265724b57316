#pragma once

#include "io/Decoder.h"
#include "io/OutputFile.h"

namespace tb {

/// What a file is written from. Its descriptor is one that the encoder holds, in a format that storedFormat() gave.
struct TexelSource {
    Descriptor descriptor;
    Tags tags;
    /// Fills a region's packed bytes.
    std::function<Result<void>(const Region&, MutableBytes)> read;
};

/// Reads a region in slabs, from first to last, and hands each to `consume`, which may change the bytes.
Result<void> encodeSlabs(const TexelSource& source, const Region& region,
                         const std::function<Result<void>(const Slab&, MutableBytes)>& consume);
/// Writes a region's packed bytes.
Result<void> copyToFile(const TexelSource& source, const Region& region, OutputFile& file);
/// The same as encodeSlabs() row by row, for the first level of a plain format.
Result<void> encodeRows(const TexelSource& source, const std::function<Result<void>(MutableBytes)>& consume);

struct Encoder {
    enum class Holds : std::uint8_t { OneImage, OneLevel, WholeArray };
    /// What programs that read this kind of file take its color to be.
    enum class Expects : std::uint8_t { Anything, Srgb, Linear };

    std::string_view name;
    std::vector<std::string_view> extensions; ///< With the dot; the first is the usual one.
    Holds holds;
    Expects expects;
    /// The format that an array of the given one is stored as, or why it cannot be.
    Result<Format> (*storedFormat)(Format, const Tags&);
    Result<void> (*encode)(OutputFile&, const TexelSource&);
    std::string_view inherentLoss;   ///< What such a file never keeps, beyond what its stored format tells.
    bool hasDescriptionFile = false; ///< The array's description goes into a JSON file beside it.
};

} // namespace tb
