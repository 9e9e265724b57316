#pragma once

#include "base/Progress.h"
#include "import/ImportRequest.h"
#include "io/ArrayDescription.h"

#include <variant>

namespace tb {

class Device;
class ReadAhead;
struct LoadedArray;
struct Texture;

/// Arrays that the app generates, for trying it without a file.
enum class Sample : std::uint8_t { LabelledCubemap, Volume, LayeredRamp };
inline constexpr std::array kSamples{Sample::LabelledCubemap, Sample::Volume, Sample::LayeredRamp};

/// Where an array comes from: files, a sample, or a description that is filled with zeros.
using ArraySource = std::variant<ImportRequest, Sample, ArrayDescription>;

/// Hears, on the loading thread, of each region of the first level that has got its texels from a file. The rest of
/// that array is still zero, and it may yet be given up.
using RegionLoaded = std::function<void(const Texture&, const Region&)>;

/// Gives the same bits on every device. Files are read as they are now. `readAhead` is of the same request.
Result<LoadedArray> loadArray(const ArraySource& source, Device& device, Progress& progress,
                              const std::shared_ptr<ReadAhead>& readAhead = nullptr, const RegionLoaded& loaded = {});

/// The files and folders that a source reads.
std::vector<Path> inputsOf(const std::optional<ArraySource>& source);
/// Changes whenever the size or time of one of those files does, or of a file in one of those folders. Take it before
/// the files are read, so that a change meanwhile shows as one.
std::uint64_t fingerprintOf(const ArraySource& source);
/// The same without the subfolders that an import passes over. Fingerprints must keep those, since journals store them.
std::uint64_t watchedStampOf(const ArraySource& source);

} // namespace tb
