#include "device/Device.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/Stopwatch.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

#include "device/LiveArrays.h"
#include "sampler/SamplerRules.h"
#include "texel/ErrorSums.h"
#include "texel/Ssim.h"
#include "texel/kernels/Kernel.h"
#include <algorithm>

namespace tb {
namespace {

Result<void> checkPanels(const Descriptor& drawn, const Scene& scene, const Layer& layer)
{
    for (const texel::Panel& panel : layer.panels) {
        const texel::Int3 cut = alongAxes(panel.axes, texel::Int3{0, 0, panel.image});
        TB_TRY(checkRegion(drawn, wholeImages(drawn, panel.level, cut.z)));
        const texel::PixelRect area = panel.area;
        if (area.left < 0 || area.top < 0 || area.right > scene.width || area.bottom > scene.height ||
            area.left >= area.right || area.top >= area.bottom || cut.x >= panel.size.x || cut.y >= panel.size.y ||
            panel.image < 0 || panel.size != forKernels(drawn.levelExtent(panel.level)))
            return fail(ErrorKind::BadArgument, "A panel does not fit its frame or its array.");
    }
    return {};
}

Result<void> checkLayer(std::span<Array* const> sources, const Scene& scene, const Layer& layer)
{
    const size_t second = layer.difference ? layer.difference->subtrahend : layer.source;
    if (std::max(layer.source, second) >= sources.size())
        return fail(ErrorKind::BadArgument, "A layer shows an array that was not given.");
    if (layer.difference && layer.sampled)
        return fail(ErrorKind::BadArgument, "A difference is not drawn through a sampler.");
    if (layer.lighting &&
        (layer.difference || layer.sampled ||
         static_cast<size_t>(layer.lighting->spheres.lastLevel) >= sources[layer.source]->descriptor().levelCount()))
        return fail(ErrorKind::BadArgument, "A lit layer reads only the array's own texels.");
    if (layer.difference)
        TB_TRY(checkPanels(sources[second]->descriptor(), scene, layer));
    const Descriptor& stored = sources[layer.source]->descriptor();
    if (!layer.sampled)
        return checkPanels(stored, scene, layer);
    TB_TRY(
        attempting("make the texture", checkSampling(stored, {layer.sampled->sampler, layer.sampled->drawing.method})));
    return checkPanels(viewedResource(stored, layer.sampled->sampler), scene, layer);
}

} // namespace

/// Pinning memory takes longer than drawing a frame, so frames hand theirs back, from whichever thread drops them.
struct Device::FramePool {
    std::mutex mutex;
    std::vector<HostBuffer> idle;
};

Device::Device(DeviceInfo info, Limits limits)
    : m_info(std::move(info)), m_limits(std::move(limits)), m_arrays(std::make_shared<LiveArrays>()),
      m_framePool(std::make_shared<FramePool>())
{
}

Result<Descriptor> Device::checkNew(const Descriptor& descriptor) const
{
    TB_TRY(m_arrays->checkOnDevice());
    TB_TRY(checkCreatable(descriptor, m_limits));
    TB_TRY(refuseProblems(
        memoryFlagProblems(descriptor.memoryFlags, (descriptor.memoryFlags & memflag::kNeedingData) != 0)));
    Descriptor clamped = descriptor;
    clamped.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
    return clamped;
}

Result<ArrayPtr> Device::create(const Descriptor& descriptor)
{
    const auto array = checkNew(descriptor).and_then([this](const Descriptor& clamped) { return doCreate(clamped); });
    return m_arrays->track(TB_TRY(attempting(fmt::format("create the array ({})", summary(descriptor)), array)));
}

Result<ArrayPtr> Device::createTemporary(const Descriptor& descriptor)
{
    const auto array =
        checkNew(descriptor).and_then([this](const Descriptor& clamped) { return doCreateTemporary(clamped); });
    return m_arrays->track(
        TB_TRY(attempting(fmt::format("create a temporary array ({})", summary(descriptor)), array)));
}

Result<ArrayPtr> Device::createFrom(const Descriptor& descriptor, Bytes packed)
{
    const std::string attempt = fmt::format("create the array ({})", summary(descriptor));
    const Descriptor clamped = TB_TRY(attempting(attempt, checkNew(descriptor)));
    if (const size_t needed = packedBytes(clamped.format, clamped.levelExtent(0)); packed.size() != needed)
        return fail(ErrorKind::BadArgument, "The array holds {} bytes, and the data {}.", needed, packed.size());
    return m_arrays->track(TB_TRY(attempting(attempt, doCreateFrom(clamped, packed))));
}

Result<ArrayPtr> Device::doCreateFrom(const Descriptor& descriptor, Bytes packed)
{
    ArrayPtr array = TB_TRY(doCreate(descriptor));
    TB_TRY(upload(wholeLevel(*array), packed));
    return array;
}

Result<ArrayPtr> Device::createSubBuffer(const ArrayPtr& parent, size_t offset, const Descriptor& descriptor)
{
    const auto array =
        refuseProblems(subBufferProblems(parent->descriptor(), offset, descriptor, m_limits))
            .and_then([&] { return checkNew(descriptor); })
            .and_then([&](const Descriptor& checked) { return doCreateSubBuffer(parent, offset, checked); });
    return m_arrays->track(TB_TRY(attempting("create the sub-buffer", array)));
}

Result<ArrayPtr> Device::doCreateSubBuffer(const ArrayPtr& /*parent*/, size_t /*offset*/,
                                           const Descriptor& /*descriptor*/)
{
    return fail(ErrorKind::BadArgument, "Only an OpenCL device has sub-buffers.");
}

bool Device::hasArraysWaiting() const
{
    return !m_arrays->checkOnDevice();
}

Result<void> Device::reset(Progress& progress)
{
    const auto restart = [this](std::span<Array* const> arrays) {
        // Frames that are still shown return to the old pool, and are freed with it.
        m_framePool = std::make_shared<FramePool>();
        const std::scoped_lock lock(m_peerMutex);
        m_enabledPeers.clear();
        return doReset(arrays);
    };
    return attempting(fmt::format("reset {}", m_info.id), m_arrays->carryAcross(restart, *this, progress));
}

Result<void> Device::setPeerAccess(const std::string& peer, bool enabled)
{
    if (std::ranges::count(m_info.peers, peer) == 0)
        return fail(ErrorKind::BadArgument,
                    "{} cannot access the memory of {}. Copies between them go through the host.", m_info.id, peer);
    if (enabled == hasPeerAccess(peer))
        return {};
    TB_TRY(attempting("change the peer access", doSetPeerAccess(peer, enabled)));
    const std::scoped_lock lock(m_peerMutex);
    if (enabled)
        m_enabledPeers.insert(peer);
    else
        m_enabledPeers.erase(peer);
    return {};
}

bool Device::hasPeerAccess(const std::string& peer) const
{
    const std::scoped_lock lock(m_peerMutex);
    return m_enabledPeers.contains(peer);
}

Result<void> Device::copyFromPeer(const std::string& peer, const ArrayRegion& source, const ArrayRegion& target,
                                  CopyOptions options)
{
    if (peer != m_info.id && !hasPeerAccess(peer))
        return fail(ErrorKind::BadArgument, "The access of {} to {} is not enabled.", m_info.id, peer);
    TB_TRY(checkCopy(source, target));
    const Stopwatch stopwatch;
    TB_TRY(attempting(fmt::format("copy from {}", peer), doCopyFromPeer(source, target)));
    record(Direction::PeerToPeer, CopyPath::Automatic, target, stopwatch.seconds(), options.logged);
    return {};
}

Result<void> Device::checkPart(const ArrayRegion& part) const
{
    TB_TRY(m_arrays->checkOnDevice());
    return checkRegion(part.array->descriptor(), part.region);
}

Result<void> Device::checkPair(const ArrayRegion& first, const ArrayRegion& second) const
{
    TB_TRY(checkPart(first));
    TB_TRY(checkPart(second));
    const Format a = first.array->format();
    const Format b = second.array->format();
    if (!a.isPlain() || !b.isPlain() || a.channels() != b.channels() || first.region.size != second.region.size)
        return fail(ErrorKind::BadArgument, "Two regions must be plain, of one size and of as many channels.");
    return {};
}

Result<void> Device::checkCopy(const ArrayRegion& source, const ArrayRegion& target) const
{
    TB_TRY(checkPart(source));
    TB_TRY(checkPart(target));
    if (source.array->format() != target.array->format() || source.region.size != target.region.size)
        return fail(ErrorKind::BadArgument, "A copy between arrays needs the same format and size on both sides.");
    if (source.array == target.array && overlap(source.region, target.region))
        return fail(ErrorKind::BadArgument, "The two regions of a copy must not overlap.");
    return {};
}

Result<void> Device::checkHostCopy(const ArrayRegion& part, size_t hostBytes, CopyPath path) const
{
    TB_TRY(checkPart(part));
    const size_t needed = packedBytes(part.array->format(), part.region.size);
    if (hostBytes != needed)
        return fail(ErrorKind::BadArgument, "The region holds {} bytes, and the host memory {}.", needed, hostBytes);
    if (path != CopyPath::Automatic && std::ranges::count(copyPaths(), path) == 0)
        return fail(ErrorKind::BadArgument, "The device {} has no {} copies.", m_info.id, copyPathName(path));
    return {};
}

TransferRecord Device::record(Direction direction, CopyPath path, const ArrayRegion& part, double seconds, bool logged)
{
    const Descriptor& descriptor = part.array->descriptor();
    const size_t bytes = packedBytes(descriptor.format, part.region.size);
    TransferRecord transfer{direction, path, bytes, seconds, descriptor, part.region, part.array->owner()};
    if (logged && m_listener)
        m_listener(transfer);
    return transfer;
}

Result<TransferRecord> Device::upload(const ArrayRegion& target, Bytes packed, CopyOptions options)
{
    TB_TRY(attempting("upload", checkHostCopy(target, packed.size(), options.path)));
    const Stopwatch stopwatch;
    const CopyPath path = TB_TRY(attempting("upload", doUpload(target, packed, options.path)));
    return record(Direction::Upload, path, target, stopwatch.seconds(), options.logged);
}

Result<TransferRecord> Device::uploadFrom(const ArrayRegion& target, const ReadPacked& read)
{
    TB_TRY(attempting("upload", checkPart(target)));
    const Stopwatch stopwatch;
    const CopyPath path = TB_TRY(attempting("upload", doUploadFrom(target, read)));
    return record(Direction::Upload, path, target, stopwatch.seconds(), true);
}

Result<CopyPath> Device::doUploadFrom(const ArrayRegion& target, const ReadPacked& read)
{
    const std::vector<Slab> slabs = splitIntoSlabs(target.array->format(), target.region, 16 * kMiB);
    const HostBuffer buffer = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
    CopyPath path = CopyPath::Automatic;
    for (const Slab& slab : slabs) {
        const MutableBytes bytes = buffer.bytes().first(slab.bytes);
        TB_TRY(tryInParallel(slab.bytes, kMiB, [&](size_t begin, size_t end) {
            return read(slab.offset + begin, bytes.subspan(begin, end - begin));
        }));
        path = TB_TRY(doUpload({target.array, slab.region}, bytes, CopyPath::Automatic));
    }
    return path;
}

Result<TransferRecord> Device::readBack(const ArrayRegion& source, MutableBytes packed, CopyOptions options)
{
    TB_TRY(attempting("read back", checkHostCopy(source, packed.size(), options.path)));
    const Stopwatch stopwatch;
    const CopyPath path = TB_TRY(attempting("read back", doReadBack(source, packed, options.path)));
    return record(Direction::ReadBack, path, source, stopwatch.seconds(), options.logged);
}

Result<void> Device::copy(const ArrayRegion& source, const ArrayRegion& target, CopyOptions options)
{
    TB_TRY(checkCopy(source, target));
    const Stopwatch stopwatch;
    TB_TRY(attempting("copy between arrays", doCopy(source, target)));
    record(Direction::ArrayToArray, CopyPath::Automatic, target, stopwatch.seconds(), options.logged);
    return {};
}

Result<void> Device::fill(const ArrayRegion& target, const texel::Fill& value)
{
    TB_TRY(checkPart(target));
    // In slabs, so that an array without the surface flag needs little scratch memory.
    for (const Slab& slab : splitIntoSlabs(target.array->format(), target.region, 128 * kMiB))
        TB_TRY(run(value, {}, {target.array, slab.region}));
    return {};
}

Result<void> Device::zero(Array& array)
{
    for (size_t level = 0; level < array.descriptor().levelCount(); ++level)
        TB_TRY(fill(wholeLevel(array, level), {}));
    return {};
}

Result<size_t> Device::run(const texel::Kernel& kernel, const ArrayRegion& source, const ArrayRegion& target,
                           const Progress& progress, const ArrayRegion& second)
{
    for (const ArrayRegion& part : {source, second}) {
        if (part.array != nullptr)
            TB_TRY(checkPart(part));
    }
    TB_TRY(checkPart(target));
    return attempting("process the texels", doRun(kernel, source, second, target, progress));
}

Result<size_t> Device::runChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                                const Progress& progress)
{
    for (const ArrayRegion& part : chain)
        TB_TRY(checkPart(part));
    return attempting("process the texels", doRunChain(kernel, chain, progress));
}

Result<size_t> Device::doRunChain(const texel::Kernel& kernel, std::span<const ArrayRegion> chain,
                                  const Progress& progress)
{
    size_t clamped = 0;
    for (size_t index = 1; index < chain.size(); ++index)
        clamped += TB_TRY(doRun(kernel, chain[index - 1], {}, chain[index], progress));
    return clamped;
}

Result<texel::RawStatistics> Device::gatherStatistics(const ArrayRegion& source, texel::Binning binning)
{
    TB_TRY(checkPart(source));
    const Encoding encoding = source.array->format().encoding();
    if (!texel::isPlain(encoding))
        return fail(ErrorKind::BadArgument, "{} must be decoded before it is measured.", source.array->format().name());
    // Dividing each code would cost more than measuring it, so the totals are divided instead.
    const auto codesPerUnit = [&](int c) {
        return texel::isNormalized(encoding) ? texel::fullScaleCode(encoding, c) : 1;
    };
    const texel::StatisticsPass pass{{binning.low * codesPerUnit(0), binning.binsPerUnit / codesPerUnit(0)},
                                     -codesPerUnit(0)};
    texel::RawStatistics statistics = TB_TRY(attempting("measure the array", doGatherStatistics(source, pass)));
    for (int c = 0; c < 4; ++c) {
        texel::ChannelSums& sums = statistics.sums[c];
        for (double* total : {&sums.lowest, &sums.highest, &sums.sum})
            *total /= codesPerUnit(c);
        sums.sumOfSquares /= codesPerUnit(c) * codesPerUnit(c);
    }
    return statistics;
}

Result<texel::ErrorSums> Device::gatherErrors(const ArrayRegion& values, const ArrayRegion& reference,
                                              const texel::ErrorPass& pass)
{
    TB_TRY(checkPair(values, reference));
    return attempting("compare the arrays", doGatherErrors(values, reference, pass));
}

Result<texel::SsimSums> Device::gatherSsim(const ArrayRegion& first, const ArrayRegion& second,
                                           const texel::SsimPass& pass, const ArrayRegion& map)
{
    TB_TRY(checkPair(first, second));
    const texel::Int3 size = forKernels(first.region.size);
    if (pass.channels < 1 || pass.channels > first.array->format().channels() || pass.left < 0 || pass.top < 0 ||
        pass.width < 1 || pass.height < 1 || pass.width > size.x - pass.left || pass.height > size.y - pass.top)
        return fail(ErrorKind::BadArgument, "The windows of an SSIM lie outside their region.");
    if (map.array != nullptr) {
        TB_TRY(checkPart(map));
        if (map.array->format() != Format(Encoding::F32, 1) ||
            forKernels(map.region.size) != texel::Int3{pass.width, pass.height, size.z})
            return fail(ErrorKind::BadArgument, "The map of an SSIM needs one float for each window.");
    }
    return attempting("compare the arrays", doGatherSsim(first, second, pass, map));
}

Result<std::vector<texel::Float4>> Device::fetch(Array& array, size_t level, std::span<const texel::Float4> coordinates)
{
    TB_TRY(checkPart(wholeLevel(array, level)));
    std::vector<texel::Float4> values(coordinates.size());
    if (!values.empty())
        TB_TRY(attempting("fetch from the texture", doFetch(array, level, coordinates, values)));
    return values;
}

Result<std::vector<texel::Bits>> Device::sample(Array& array, const Sampling& sampling,
                                                std::span<const FetchPoint> points)
{
    TB_TRY(attempting("make the texture", checkSampling(array.descriptor(), sampling)));
    TB_TRY(m_arrays->checkOnDevice());
    std::vector<texel::Bits> words(points.size());
    if (!words.empty())
        TB_TRY(attempting("fetch from the texture", doSample(array, sampling, points, words)));
    return words;
}

Result<std::shared_ptr<HostBuffer>> Device::idleFrameMemory(size_t bytes)
{
    HostBuffer memory;
    {
        const std::scoped_lock lock(m_framePool->mutex);
        std::erase_if(m_framePool->idle, [&](const HostBuffer& buffer) { return buffer.size() < bytes; });
        if (!m_framePool->idle.empty()) {
            memory = std::move(m_framePool->idle.back());
            m_framePool->idle.pop_back();
        }
    }
    // Rounded up, so that dragging the window's edge does not allocate for every frame.
    if (memory.size() == 0)
        memory = TB_TRY(allocatePinned(roundUp(bytes, 2 * kMiB)));
    return std::shared_ptr<HostBuffer>(new HostBuffer(std::move(memory)), [pool = m_framePool](HostBuffer* returned) {
        const std::unique_ptr<HostBuffer> owned(returned);
        const std::scoped_lock lock(pool->mutex);
        // A burst of frames, as when many arrays open at once, must not keep its memory for good.
        constexpr size_t kMostIdleFrames = 8; // Six panes may give theirs back at once.
        if (pool->idle.size() < kMostIdleFrames)
            pool->idle.push_back(std::move(*owned));
    });
}

Result<Frame> Device::draw(std::span<Array* const> sources, const Scene& scene, const Progress& progress)
{
    if (scene.layers.empty())
        return fail(ErrorKind::BadArgument, "A scene needs at least one layer.");
    constexpr int kLargestFrameSide = 32768;
    if (scene.width < 1 || scene.height < 1 || scene.width > kLargestFrameSide || scene.height > kLargestFrameSide) {
        return fail(ErrorKind::BadArgument, "A frame is 1 to {} pixels wide and high; you asked for {}x{}.",
                    kLargestFrameSide, scene.width, scene.height);
    }
    TB_TRY(m_arrays->checkOnDevice());
    for (const Layer& layer : scene.layers)
        TB_TRY(checkLayer(sources, scene, layer));
    const size_t count = checkedProduct(scene.width, scene.height);
    const auto memory = TB_TRY(attempting("allocate the frame", idleFrameMemory(count * sizeof(texel::Pixel))));
    const Stopwatch stopwatch;
    TB_TRY(attempting("draw the array",
                      doDraw(sources, scene, {reinterpret_cast<texel::Pixel*>(memory->data()), count}, progress)));
    return Frame{scene.width, scene.height, memory, stopwatch.seconds()};
}

} // namespace tb
