#pragma once

#ifdef TEXELBENCH_WINDOW
#error "The window may not use a Device. It sends requests to the engine."
#endif

#include "base/Progress.h"
#include "device/Array.h"
#include "device/DeviceInfo.h"
#include "device/Scene.h"
#include "device/TransferRecord.h"
#include "model/Layout.h"
#include "model/Limits.h"
#include "model/MemoryFlags.h"
#include "texel/RawStatistics.h"
#include <functional>
#include <mutex>
#include <optional>
#include <set>

namespace tb {

namespace texel {
struct ErrorPass;
struct ErrorSums;
struct Fill;
struct Gather;
struct Kernel;
struct SsimPass;
struct SsimSums;
} // namespace texel

class CopyEngine;
class GpuBytes;
class LiveArrays;

/// Fills `bytes` from `offset` on in the packed bytes of a region. Several threads call it at once, in any order.
using ReadPacked = std::function<Result<void>(size_t offset, MutableBytes bytes)>;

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
    virtual CopyEngine& copyEngine() = 0;

    /// Starts the driver's context afresh. Every array waits in host memory meanwhile, and is the same object with the
    /// same texels afterwards. If they cannot come back, they go on waiting for another call.
    Result<void> reset(Progress& progress);
    bool hasArraysWaiting() const;

    /// `peer` is one of info().peers.
    Result<void> setPeerAccess(const std::string& peer, bool enabled);
    /// Any thread may ask.
    bool hasPeerAccess(const std::string& peer) const;
    /// From an array of a device that this one has access to. Nothing may write to that array meanwhile.
    Result<void> copyFromPeer(const std::string& peer, const ArrayRegion& source, const ArrayRegion& target,
                              CopyOptions options = {});

    /// Returns the listener before it.
    TransferListener setTransferListener(TransferListener listener)
    {
        return std::exchange(m_listener, std::move(listener));
    }

    /// A zeroed array.
    Result<ArrayPtr> create(const Descriptor& descriptor);
    /// A zeroed array for copies, kernels and statistics within one job. Where the GPU has no room, it lies in host
    /// memory, and cannot be drawn or sampled.
    Result<ArrayPtr> createTemporary(const Descriptor& descriptor);
    /// An array whose first level has these packed bytes. OpenCL takes them as the host pointer where the memory flags
    /// say so.
    Result<ArrayPtr> createFrom(const Descriptor& descriptor, Bytes packed);
    /// An OpenCL sub-buffer, which shares the bytes of `parent` from `offset` on.
    Result<ArrayPtr> createSubBuffer(const ArrayPtr& parent, size_t offset, const Descriptor& descriptor);
    /// Empty except on OpenCL.
    virtual Result<std::optional<MemoryObject>> inspect(const Array& /*array*/) { return std::nullopt; }
    /// Asks the driver, past the validator, whether it makes such an array. Empty where there is no driver to ask.
    virtual std::optional<Support> probe(const Descriptor& /*descriptor*/) { return std::nullopt; }
    /// The memory that such an array takes with the driver's padding, where the driver tells.
    virtual std::optional<size_t> footprint(const Descriptor& /*descriptor*/) { return std::nullopt; }
    /// What the driver itself says of the array.
    virtual Result<Descriptor> queryDescriptor(const Array& array) = 0;

    /// Both take the region's packed bytes.
    Result<TransferRecord> upload(const ArrayRegion& target, Bytes packed, CopyOptions options = {});
    Result<TransferRecord> readBack(const ArrayRegion& source, MutableBytes packed, CopyOptions options = {});
    /// An upload of bytes that are not in memory, such as a file's. They are read straight to where the device wants
    /// them, and the record's time includes that. After an error the region may be partly written.
    Result<TransferRecord> uploadFrom(const ArrayRegion& target, const ReadPacked& read);
    /// Between regions of one format and size that do not overlap.
    Result<void> copy(const ArrayRegion& source, const ArrayRegion& target, CopyOptions options = {});

    Result<void> fill(const ArrayRegion& target, const texel::Fill& value);
    Result<void> zero(Array& array);
    /// Runs a kernel over `target` and returns how many values it clamped. `source.array` is null for a kernel that
    /// reads nothing. If `progress` is cancelled meanwhile, the target may be partly written.
    Result<size_t> run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                       const Progress& progress = {}, const ArrayRegion& second = {});

    /// Runs a kernel from each region to the next, which saves a GPU the wait after each.
    Result<size_t> runChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain, const Progress& progress);

    /// Fills an array with a slice of the tensor whose bytes `tensor` holds, in pitched memory without padding. Only
    /// for a device that does not compute on the host.
    virtual Result<void> gather(const texel::Gather& /*gather*/, Array& /*tensor*/, Array& /*target*/)
    {
        return fail(ErrorKind::BadArgument, "{} gathers on the host.", info().id);
    }
    /// The same from bytes that lie on this device. `isPacked` says that the slice's texels are one run of them.
    virtual Result<void> gather(const texel::Gather& /*gather*/, const GpuBytes& /*tensor*/, bool /*isPacked*/,
                                Array& /*target*/)
    {
        return fail(ErrorKind::BadArgument, "{} gathers on the host.", info().id);
    }

    /// Totals or, with a binning, histograms of the values in a region of a plain format.
    Result<texel::RawStatistics> gatherStatistics(const ArrayRegion& source, texel::Binning binning = {});
    // The regions of these two are plain, and have one size and as many channels. Each call is one launch, so cut
    // large arrays as ArrayPair does.
    Result<texel::ErrorSums> gatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                          const texel::ErrorPass& pass);
    /// `map` is null, or f32x1 with a texel for each of the pass's windows.
    Result<texel::SsimSums> gatherSsim(const ArrayRegion& first, const ArrayRegion& second, const texel::SsimPass& pass,
                                       const ArrayRegion& map = {});

    /// Point-filtered texture fetches from one level. A coordinate is (x, y, z) in texels, or a direction for a
    /// cubemap, followed by the layer or cube. Integers come back converted to float, and YUV, which no texture unit
    /// fetches, as its Y, U and V samples from 0 to 1.
    Result<std::vector<texel::Float4>> fetch(Array& array, size_t level, std::span<const texel::Float4> coordinates);
    /// Makes the texture or surface object and calls it once for each point. The words are in wordEncoding().
    Result<std::vector<texel::Bits>> sample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points);
    /// `sources` are the arrays that the scene's layers name by index.
    Result<Frame> draw(std::span<Array* const> sources, const Scene& scene, const Progress& progress = {});
    Result<Frame> draw(Array& array, const Scene& scene) { return draw(std::array{&array}, scene); }

protected:
    virtual Result<ArrayPtr> doCreate(const Descriptor& descriptor) = 0;
    virtual Result<ArrayPtr> doCreateTemporary(const Descriptor& descriptor) { return doCreate(descriptor); }
    virtual Result<ArrayPtr> doCreateFrom(const Descriptor& descriptor, Bytes packed);
    virtual Result<ArrayPtr> doCreateSubBuffer(const ArrayPtr& parent, size_t offset, const Descriptor& descriptor);
    /// Frees everything, and gives these arrays, oldest first, new storage with undefined contents.
    virtual Result<void> doReset(std::span<Array* const> arrays) = 0;
    virtual Result<void> doSetPeerAccess(const std::string& /*peer*/, bool /*enabled*/) { return {}; }
    virtual Result<void> doCopyFromPeer(const ArrayRegion& source, const ArrayRegion& target)
    {
        return doCopy(source, target);
    }
    /// Both return the path that they took.
    virtual Result<CopyPath> doUpload(const ArrayRegion& target, Bytes packed, CopyPath path) = 0;
    virtual Result<CopyPath> doReadBack(const ArrayRegion& source, MutableBytes packed, CopyPath path) = 0;
    /// Unless overridden, it reads slabs into ordinary memory and uploads those.
    virtual Result<CopyPath> doUploadFrom(const ArrayRegion& target, const ReadPacked& read);
    virtual Result<void> doCopy(const ArrayRegion& source, const ArrayRegion& target) = 0;
    virtual Result<size_t> doRun(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& second,
                                 const ArrayRegion& target, const Progress& progress) = 0;
    virtual Result<size_t> doRunChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                                      const Progress& progress);
    /// Of the stored codes.
    virtual Result<texel::RawStatistics> doGatherStatistics(const ArrayRegion& source,
                                                            const texel::StatisticsPass& pass) = 0;
    virtual Result<texel::ErrorSums> doGatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                                    const texel::ErrorPass& pass) = 0;
    virtual Result<texel::SsimSums> doGatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                                 const texel::SsimPass& pass, const ArrayRegion& map) = 0;
    virtual Result<void> doFetch(Array& array, size_t level, std::span<const texel::Float4> coordinates,
                                 std::span<texel::Float4> values) = 0;
    virtual Result<void> doSample(Array& array, const Sampling& sampling, std::span<const FetchPoint> points,
                                  std::span<texel::Bits> words) = 0;
    virtual Result<void> doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                                const Progress& progress) = 0;

private:
    Result<Descriptor> checkNew(const Descriptor& descriptor) const;
    Result<void> checkPart(const ArrayRegion& part) const;
    Result<void> checkPair(const ArrayRegion& first, const ArrayRegion& second) const;
    Result<void> checkCopy(const ArrayRegion& source, const ArrayRegion& target) const;
    Result<void> checkHostCopy(const ArrayRegion& part, size_t hostBytes, CopyPath path) const;
    TransferRecord record(Direction direction, CopyPath path, const ArrayRegion& part, double seconds, bool logged);
    Result<std::shared_ptr<HostBuffer>> idleFrameMemory(size_t bytes);

    DeviceInfo m_info;
    Limits m_limits;
    TransferListener m_listener;
    std::shared_ptr<LiveArrays> m_arrays;
    mutable std::mutex m_peerMutex;
    std::set<std::string> m_enabledPeers;
    struct FramePool;
    std::shared_ptr<FramePool> m_framePool;
};

} // namespace tb
