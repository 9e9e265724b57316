#pragma once

#include "base/Text.h"
#include "device/Device.h"

namespace tb {

struct CopyMeasurement {
    CopyPath path = CopyPath::Pageable;
    Direction direction = Direction::Upload;
    Shape shape = Shape::TwoD;
    size_t bytes = 0;
    double seconds = 0;    ///< The median, by the wall clock.
    bool verified = false; ///< The data arrived intact.

    /// The path's name for the host's end, and "array" for the other.
    std::string_view source() const { return direction == Direction::Upload ? copyPathName(path) : "array"; }
    std::string_view destination() const { return direction == Direction::Upload ? "array" : copyPathName(path); }
};

/// Times whole-array copies of level 0 along one path, in both directions, and checks the data.
Result<std::array<CopyMeasurement, 2>> measureCopies(Device& device, const Descriptor& descriptor, CopyPath path,
                                                     size_t repeats, Progress& progress);

/// Measures each of the device's paths on u8x4 arrays from 4 KiB up: to 64 MiB if `quick`, else to a 384 MiB cubemap.
/// Each measurement is reported as it is made. Returns notes on sizes that did not fit in memory.
Result<Notes> runCopyBenchmark(Device& device, bool quick, const std::function<void(const CopyMeasurement&)>& report,
                               Progress& progress);

std::string copyMeasurementsToCsv(const std::vector<CopyMeasurement>& measurements);

} // namespace tb
