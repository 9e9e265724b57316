#pragma once

#include "base/Text.h"
#include "device/CopyKinds.h"
#include "device/TransferRecord.h"
#include "model/Layout.h"
#include "model/Limits.h"

namespace tb {

class Device;

/// One end of a timed copy: first the kinds of memory, in MemoryKind's order, then other ways to reach some of them.
enum class CopyEnd : std::uint8_t {
    Pageable,
    Pinned,
    WriteCombined,
    Registered,
    Linear,
    Pitched,
    Array,
    Staged, ///< Pageable memory, through Texelbench's own paths.
    Threaded,
    DeviceCopy,
    Memset,
    Peer, ///< An array on another device.
    PeerViaHost,
};
inline constexpr std::array kCopyEndNames{"pageable", "pinned", "write-combined", "registered", "linear",
                                          "pitched",  "array",  "staged",         "threaded",   "device-copy",
                                          "memset",   "peer",   "peer-via-host"};

inline std::string_view copyEndName(CopyEnd end)
{
    return kCopyEndNames[static_cast<size_t>(end)];
}
/// The memory behind it.
MemoryKind memoryOf(CopyEnd end);
/// Texelbench's path, for the ends that are one.
std::optional<CopyPath> pathOf(CopyEnd end);
/// What holds an array of this shape.
CopyEnd homeOf(const Descriptor& descriptor);

struct Route {
    CopyEnd source = CopyEnd::Pageable;
    CopyEnd destination = CopyEnd::Array;

    /// "pinned to array".
    std::string name() const;
    /// Texelbench's own, where one of the ends is that.
    std::optional<CopyPath> path() const { return pathOf(source) ? pathOf(source) : pathOf(destination); }
    /// Only an array has mip levels.
    bool hasArray() const { return source == CopyEnd::Array || destination == CopyEnd::Array; }
    auto operator<=>(const Route&) const = default;
};

/// "SOURCE:DESTINATION", or one end for both directions between it and an array.
Result<std::vector<Route>> parseRoutes(std::string_view text);
/// Why no device has such a copy, or nothing.
std::string whyNoSuchRoute(Route route);
/// Why the device has no such copy of this format, or nothing.
std::string whyNoRoute(Device& device, Route route, Format format);

struct CopyPlan {
    std::vector<Route> routes;   ///< Empty for the usual ones, which end where the array's shape lives.
    std::vector<Shape> shapes;   ///< Empty for 2D.
    std::vector<Format> formats; ///< Empty for u8x4.
    size_t smallest = 4096;
    std::optional<size_t> largest;
    size_t mipLevels = 0;            ///< At most, for the shapes and formats that can have them.
    std::optional<Descriptor> array; ///< Instead of the shapes, formats, sizes and mip levels.
    std::string arrayName;           ///< What the user calls that array. May be empty.

    bool quick = false;
    std::optional<size_t> repeats; ///< Empty for as many as fit in a fraction of a second.
    bool matrix = true;            ///< Also every pair of memory kinds, at one size.
    bool streams = true;           ///< Also several streams, and both directions at once.
    bool asynchronous = false; ///< The wall clock times a call on a stream and the wait for it, not a blocking call.
    bool infersDirection = false;
    bool byRegion = false;   ///< The middle half of the width and height.
    Scheduling scheduling{}; ///< Automatic.
};

struct PlannedArrays {
    std::vector<Descriptor> all;
    Descriptor focus; ///< The one of them that the matrix, the streams and the conclusion are about.
    Notes notes;
};

/// Sizes go up by factors of four. Those that the device's limits rule out are left out, with a note.
Result<PlannedArrays> planArrays(const CopyPlan& plan, const Limits& limits);
std::vector<Route> planRoutes(const CopyPlan& plan, Device& device, const Descriptor& descriptor, bool isFocus);
/// What is copied of each of the first `levels` mip levels.
std::vector<Region> copiedRegions(const Descriptor& descriptor, size_t levels, bool byRegion);

} // namespace tb
