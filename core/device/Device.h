#pragma once

#include "base/Progress.h"
#include "device/Scene.h"
#include "device/TransferRecord.h"
#include "model/Layout.h"
#include "model/Limits.h"
#include "texel/Survey.h"
#include "texel/kernels/Kernel.h"

namespace tb {

struct DeviceInfo {
    std::string id; ///< "cpu", "cuda:0".
    std::string name;
    std::string backend;
    bool emulated = false; ///< Not a GPU: its limits come from a profile, and its copies are host copies.
};

struct MemoryUse {
    size_t free = 0;
    size_t total = 0;
};

/// An array on a device. Use it only with the device that made it; destroying it frees its memory, on any thread.
class Array {
public:
    explicit Array(const Descriptor& descriptor) : m_descriptor(descriptor) {}
    virtual ~Array() = default;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

    /// As it was asked for, with the mip count clamped.
    const Descriptor& descriptor() const { return m_descriptor; }
    Format format() const { return m_descriptor.format; }

private:
    Descriptor m_descriptor;
};

using ArrayPtr = std::shared_ptr<Array>;

/// A region of an array, borrowed for one call.
struct ArrayRegion {
    Array* array = nullptr;
    Region region;
};

ArrayRegion wholeLevel(Array& array, size_t level = 0);
ArrayRegion wholeImages(Array& array, size_t level, size_t first, size_t count = 1);

struct CopyOptions {
    CopyPath path = CopyPath::Automatic;
    bool logged = true; ///< False for copies that the user did not cause, such as the readout under the cursor.
};

/// A GPU, or the CPU standing in for one. One thread at a time may call it, and every call returns when its work is
/// done. The public functions check their arguments and time the work; back ends implement the protected ones.
class Device {
public:
    using TransferListener = std::function<void(const TransferRecord&)>;

    Device(DeviceInfo info, Limits limits);
    virtual ~Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// These two never change, so any thread may read them.
    const DeviceInfo& info() const { return m_info; }
    const Limits& limits() const { return m_limits; }

    virtual Result<MemoryUse> memory() = 0;
    /// The paths that upload() and readBack() take besides Automatic.
    virtual std::vector<CopyPath> copyPaths() const = 0;
    /// The host memory that the device copies fastest: page-locked on a GPU.
    virtual Result<HostBuffer> allocatePinned(size_t bytes) = 0;
    /// Returns the listener before it.
    TransferListener setTransferListener(TransferListener listener)
    {
        return std::exchange(m_listener, std::move(listener));
    }

    /// A zeroed array.
    Result<ArrayPtr> create(const Descriptor& descriptor);
    /// What the driver itself says of the array.
    virtual Result<Descriptor> queryDescriptor(const Array& array) = 0;

    /// Both take the region's packed bytes.
    Result<TransferRecord> upload(const ArrayRegion& target, Bytes packed, CopyOptions options = {});
    Result<TransferRecord> readBack(const ArrayRegion& source, MutableBytes packed, CopyOptions options = {});
    /// Between regions of one format and size that do not overlap.
    Result<void> copy(const ArrayRegion& source, const ArrayRegion& target, CopyOptions options = {});

    Result<void> fill(const ArrayRegion& target, const texel::Fill& value);
    Result<void> zero(Array& array);
    /// Runs a kernel over `target` and returns how many values it clamped. `source.array` is null for a kernel that
    /// reads nothing. If `progress` is cancelled meanwhile, the target may be partly written.
    Result<size_t> run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                       const Progress& progress = {}, const ArrayRegion& second = {});

    /// Totals or, with a binning, histograms of the values in a region of a plain format.
    Result<texel::Survey> survey(const ArrayRegion& source, texel::Binning binning = {});

    /// Point-filtered texture fetches from one level. A coordinate is (x, y, z) in texels, or a direction for a
    /// cubemap, followed by the layer or cube. Integers come back converted to float, and YUV, which no texture unit
    /// fetches, as its Y, U and V samples from 0 to 1.
    Result<std::vector<texel::Float4>> fetch(Array& array, size_t level, std::span<const texel::Float4> coordinates);
    /// Makes the texture or surface object and calls it once for each point. The words are in wordEncoding().
    Result<std::vector<texel::Bits>> sample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points);
    Result<Frame> draw(Array& array, const Scene& scene);

protected:
    virtual Result<ArrayPtr> doCreate(const Descriptor& descriptor) = 0;
    /// Both return the path that they took.
    virtual Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) = 0;
    virtual Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) = 0;
    virtual Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) = 0;
    virtual Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                                 const ArrayRegion& target, const Progress& progress) = 0;
    /// Of the stored codes.
    virtual Result<texel::Survey> doSurvey(const ArrayRegion& source, const texel::SurveyPass& pass) = 0;
    virtual Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                                 std::span<texel::Float4> values) = 0;
    virtual Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                                  std::span<texel::Bits> words) = 0;
    virtual Result<void> doDraw(Array& array, const Scene& scene, std::span<texel::Pixel> pixels) = 0;

private:
    Result<void> checkHostCopy(const ArrayRegion& part, size_t hostBytes, CopyPath path) const;
    TransferRecord record(Direction direction, CopyPath path, const ArrayRegion& part, double seconds, bool logged);
    Result<std::shared_ptr<HostBuffer>> idleFrameMemory(size_t bytes);

    DeviceInfo m_info;
    Limits m_limits;
    TransferListener m_listener;
    struct FramePool;
    std::shared_ptr<FramePool> m_framePool;
};

} // namespace tb
