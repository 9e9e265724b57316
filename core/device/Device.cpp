#include "device/Device.h"

#include "base/Checked.h"
#include "base/Stopwatch.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

#include "sampler/SamplerRules.h"
#include <algorithm>

namespace tb {
namespace {

Result<void> checkPart(const ArrayRegion& part)
{
    return checkRegion(part.array->descriptor(), part.region);
}

bool overlap(const ArrayRegion& first, const ArrayRegion& second)
{
    const Region& a = first.region;
    const Region& b = second.region;
    const auto meet = [](size_t p, size_t pLength, size_t q, size_t qLength) {
        return p < q + qLength && q < p + pLength;
    };
    return first.array == second.array && a.level == b.level && meet(a.x, a.size.width, b.x, b.size.width) &&
           meet(a.y, a.size.height, b.y, b.size.height) && meet(a.z, a.size.depth, b.z, b.size.depth);
}

} // namespace

/// Pinning memory takes longer than drawing a frame, so frames hand theirs back, from whichever thread drops them.
struct Device::FramePool {
    std::mutex mutex;
    std::vector<HostBuffer> idle;
};

ArrayRegion wholeLevel(Array& array, size_t level)
{
    return {&array, wholeLevel(array.descriptor(), level)};
}

ArrayRegion wholeImages(Array& array, size_t level, size_t first, size_t count)
{
    return {&array, wholeImages(array.descriptor(), level, first, count)};
}

Device::Device(DeviceInfo info, Limits limits)
    : m_info(std::move(info)), m_limits(std::move(limits)), m_framePool(std::make_shared<FramePool>())
{
}

Result<ArrayPtr> Device::create(const Descriptor& descriptor)
{
    const std::string attempt = fmt::format("create the array ({})", summary(descriptor));
    TB_TRY(attempting(attempt, checkCreatable(descriptor, m_limits)));
    Descriptor clamped = descriptor;
    clamped.mipLevels = std::min(descriptor.mipLevels, descriptor.fullMipCount());
    return attempting(attempt, doCreate(clamped));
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
    const TransferRecord transfer{direction,       path, bytes, seconds, descriptor.shape(), descriptor.format,
                                  part.region.size};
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

Result<TransferRecord> Device::readBack(const ArrayRegion& source, MutableBytes packed, CopyOptions options)
{
    TB_TRY(attempting("read back", checkHostCopy(source, packed.size(), options.path)));
    const Stopwatch stopwatch;
    const CopyPath path = TB_TRY(attempting("read back", doReadBack(source, packed, options.path)));
    return record(Direction::ReadBack, path, source, stopwatch.seconds(), options.logged);
}

Result<void> Device::copy(const ArrayRegion& source, const ArrayRegion& target, CopyOptions options)
{
    TB_TRY(checkPart(source));
    TB_TRY(checkPart(target));
    if (source.array->format() != target.array->format() || source.region.size != target.region.size)
        return fail(ErrorKind::BadArgument, "A copy between arrays needs the same format and size on both sides.");
    if (overlap(source, target))
        return fail(ErrorKind::BadArgument, "The two regions of a copy must not overlap.");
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
    return doRun(kernel, source, second, target, progress);
}

Result<texel::Survey> Device::survey(const ArrayRegion& source, texel::Binning binning)
{
    TB_TRY(checkPart(source));
    const Encoding encoding = source.array->format().encoding();
    if (!texel::isPlain(encoding))
        return fail(ErrorKind::BadArgument, "{} must be decoded before it is measured.", source.array->format().name());
    // Dividing each code would cost more than measuring it, so the totals are divided instead.
    const auto codesPerUnit = [&](int c) {
        return texel::isNormalized(encoding) ? texel::fullScaleCode(encoding, c) : 1;
    };
    const texel::SurveyPass pass{{binning.low * codesPerUnit(0), binning.binsPerUnit / codesPerUnit(0)},
                                 -codesPerUnit(0)};
    texel::Survey survey = TB_TRY(attempting("measure the array", doSurvey(source, pass)));
    for (int c = 0; c < 4; ++c) {
        texel::ChannelSums& sums = survey.sums[c];
        for (double* total : {&sums.lowest, &sums.highest, &sums.sum})
            *total /= codesPerUnit(c);
        sums.sumOfSquares /= codesPerUnit(c) * codesPerUnit(c);
    }
    return survey;
}

Result<std::vector<texel::Float4>> Device::fetch(Array& array, size_t level, std::span<const texel::Float4> coordinates)
{
    TB_TRY(checkRegion(array.descriptor(), wholeLevel(array.descriptor(), level)));
    std::vector<texel::Float4> values(coordinates.size());
    if (!values.empty())
        TB_TRY(attempting("fetch from the texture", doFetch(array, level, coordinates, values)));
    return values;
}

Result<std::vector<texel::Bits>> Device::sample(Array& array, const Sampling& sampling,
                                                std::span<const FetchPoint> points)
{
    TB_TRY(attempting("make the texture", checkSampling(array.descriptor(), sampling)));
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
        pool->idle.push_back(std::move(*owned));
    });
}

Result<Frame> Device::draw(Array& array, const Scene& scene)
{
    constexpr int kLargestFrameSide = 32768;
    if (scene.width < 1 || scene.height < 1 || scene.width > kLargestFrameSide || scene.height > kLargestFrameSide) {
        return fail(ErrorKind::BadArgument, "A frame is 1 to {} pixels wide and high; you asked for {}x{}.",
                    kLargestFrameSide, scene.width, scene.height);
    }
    Descriptor drawn = array.descriptor();
    if (scene.sampled) {
        TB_TRY(attempting("make the texture",
                          checkSampling(drawn, {scene.sampled->sampler, scene.sampled->drawing.method})));
        drawn = viewedResource(drawn, scene.sampled->sampler);
    }
    for (const texel::Panel& panel : scene.panels) {
        const texel::Int3 cut = alongAxes(panel.axes, texel::Int3{0, 0, panel.image});
        TB_TRY(checkRegion(drawn, wholeImages(drawn, panel.level, cut.z)));
        const texel::PixelRect area = panel.area;
        if (area.left < 0 || area.top < 0 || area.right > scene.width || area.bottom > scene.height ||
            area.left >= area.right || area.top >= area.bottom || cut.x >= panel.size.x || cut.y >= panel.size.y ||
            panel.image < 0 || panel.size != forKernels(drawn.levelExtent(panel.level)))
            return fail(ErrorKind::BadArgument, "A panel does not fit its frame or its array.");
    }
    const size_t count = checkedProduct(scene.width, scene.height);
    const auto memory = TB_TRY(idleFrameMemory(count * sizeof(texel::Pixel)));
    const Stopwatch stopwatch;
    TB_TRY(
        attempting("draw the array", doDraw(array, scene, {reinterpret_cast<texel::Pixel*>(memory->data()), count})));
    return Frame{scene.width, scene.height, memory, stopwatch.seconds()};
}

} // namespace tb
