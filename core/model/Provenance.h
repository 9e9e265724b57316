#pragma once

#include "base/Remedy.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tb {

/// Something in a file that the array does not hold.
struct Omission {
    enum class Kind : std::uint8_t {
        // No result is whole without the first three.
        Bands,
        Frames,
        Color,     ///< A meaning of the codes that no tags can say.
        Layers,    ///< The other layers of an EXR file, which a save as EXR takes from that file again.
        DeepData,  ///< Parts of an EXR file that no array can hold. A save treats them as it does the other layers.
        Precision, ///< The bits of 64-bit values.
        Metadata,
        Unchosen, ///< The rest of the file, where the user asked for a part.
        Pages,    ///< Other pages or slices. Picking one does not allow a save to destroy them.
        Entries,  ///< Likewise other tensors, which a save may take from the file again.
    };

    Kind kind;
    std::string what; ///< Completes "The file also has": "2 more frames".
    Remedy remedy;    ///< How to leave it out on purpose. Empty where nobody has to decide that.

    bool isOtherExrPart() const { return kind == Kind::Layers || kind == Kind::DeepData; }
    bool operator==(const Omission&) const = default;
};

/// A piece of a file that Texelbench does not interpret, and writes back to a file of the same kind.
struct MetadataEntry {
    std::string name;
    std::string bytes;
    bool describesGrid = false; ///< It is wrong once texels have moved or changed in number.
};

/// What an array remembers of the files that it came from, so that saving and comparing know what is not in it.
struct Provenance {
    std::string kind; ///< The reader's name. Empty for an array that comes from no file.
    std::string path; ///< Absolute. Empty for several files.
    std::vector<Omission> omitted;
    std::shared_ptr<const std::vector<MetadataEntry>> metadata; ///< May be null.
    bool gridChanged = false;                                   ///< The texels are no longer where the file has them.

    int channels = 0;                      ///< In the file, where three became four; else 0.
    std::vector<std::string> channelNames; ///< Of an EXR layer.
    int part = 0;                          ///< That has the layer.
    bool hasMips = false;                  ///< In a kind of file that is written without them.
    bool isAnimation = false;              ///< Its layers were the frames of one picture file.
    size_t gridColumns = 0;                ///< Of the one picture that was cut into the slices or layers; else 0.
    size_t gridRows = 0;

    bool operator==(const Provenance&) const = default;
};

} // namespace tb
