#pragma once

#include "io/Decoder.h"
#include "io/OutputFile.h"

namespace tb {

/// What a file is written from. Its descriptor is one that the encoder holds, in the format that store() gave.
/// The source in its tags is empty unless the array came from the same kind of file, and has a path only where the
/// layers that were left out are to be taken from there.
struct TexelSource {
    Descriptor descriptor;
    Tags tags;
    /// Fills a region's packed bytes.
    std::function<Result<void>(const Region&, MutableBytes)> read;
    bool isOpaque = false; ///< Known to have full alpha throughout.
};

/// Reads a region in slabs, from first to last, and hands each to `consume`, which may change the bytes.
Result<void> encodeSlabs(const TexelSource& source, const Region& region,
                         const std::function<Result<void>(const Slab&, MutableBytes)>& consume);
/// Writes a region's packed bytes.
Result<void> copyToFile(const TexelSource& source, const Region& region, OutputFile& file);
/// The same as encodeSlabs() row by row, for the first level of a plain format.
Result<void> encodeRows(const TexelSource& source, const std::function<Result<void>(MutableBytes)>& consume);

/// What an array is converted to for a kind of file.
struct FileStorage {
    Format format;
    Tags tags;
    Notes notes;
};

/// True where the codes themselves are what counts, so that a picture file has to give them back as integers.
bool holdsNumbers(Format plain, const Tags& tags);
/// Color with the curve and primaries of sRGB; anything else as it is.
Tags asSrgb(Tags tags);
/// Color whose alpha, where it has a known one, is of this kind. A fourth channel that is no alpha gives way to one.
Tags withAlpha(Tags tags, Alpha alpha);

class Progress;
struct TensorFile;

/// The entries have types that the encoder keeps, and none is skipped.
using EncodeTensors = Result<void> (*)(OutputFile&, const TensorFile&, Progress&);

struct Encoder {
    enum class Holds : std::uint8_t { OneImage, OneLevel, WholeArray };

    /// What such a file keeps, beyond what its stored format tells.
    struct Keeps {
        bool meaning = false;  ///< Content, curve and alpha.
        bool geometry = false; ///< Spacing and windows.
        bool shape = false;    ///< Which of the shapes with as many images it is.
        bool flags = false;
        bool orientation = false;
        bool rowsAsStored = false; ///< It is no picture, so rows are not turned the right way up for it.
        bool fourthChannel = true;
        bool everyBit = true;
        bool negativeFloats = true; ///< And NaN and infinity.
        bool opaqueAlpha = true;    ///< Without it, opaque color comes with 3 as its source's channels.
        size_t largestSide = kLongestFileRow;
    };

    std::string_view name;
    std::vector<std::string_view> extensions; ///< With the dot; the first is the usual one.
    Holds holds;
    Keeps keeps;
    /// How such a file holds an array, by its conventions, or why it cannot.
    Result<FileStorage> (*store)(const Descriptor&, const Tags&);
    Result<void> (*encode)(OutputFile&, const TexelSource&);
    bool hasDescriptionFile = false; ///< The array's description goes into a JSON file beside it.

    /// For a kind of file that keeps a tensor's shape. The functions are null for the others.
    struct Tensors {
        Result<ElementType> (*storedType)(ElementType) = nullptr;
        EncodeTensors encode = nullptr;
        bool holdsEntries = false; ///< Several, with their names.
    } tensors;
};

constexpr Encoder::Keeps kKeepsAll{true, true, true, true, true, true};

} // namespace tb
