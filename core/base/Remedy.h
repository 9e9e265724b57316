#pragma once

#include <cstdint>
#include <string>

namespace tb {

/// A setting of a request that a refusal or a note points to.
enum class Setting : std::uint8_t {
    None,
    // Of loading.
    Format,
    Channels,
    Slices,
    Entry, ///< The value is its name, where one suggests itself.
    Index,
    TiffPage,
    Axes,
    FaceFile, ///< The value is the face that lacks a file.
    RawLayout,
    RawIgnoreRest,
    KeepValues,
    SliceGrid,    ///< The value is the grid, where one suggests itself.
    LevelFiles,   ///< Take the files as mip levels.
    NoLevelFiles, ///< Do not.
    // Of editing.
    Clamping, ///< Let values be clamped that the array's format cannot hold.
    // Of saving.
    Replace,
    OutputPath,
    Level,
    Normalize,
    NormalizeOrRetag, ///< The same, for values that would be accepted if they were known to be color.
};

/// What to ask for differently. The command line words it as an option, and the window as a button.
struct Remedy {
    Setting setting = Setting::None;
    std::string value; ///< As the setting's parser takes it. Empty for a switch, and where the user has to choose.

    bool empty() const { return setting == Setting::None; }
    bool operator==(const Remedy&) const = default;
};

} // namespace tb
