#include "import/ParallelDecode.h"

#include "base/Parallel.h"

#include <algorithm>
#include <chrono>

namespace tb {

ParallelDecode::ParallelDecode(const ImportPlan& plan, size_t aheadBytes)
    : m_parts(plan.parts), m_levels(plan.levelsInEachFile()), m_aheadBytes(aheadBytes),
      m_running(std::min(m_parts.size(), hardwareThreads())), m_threads(m_running)
{
    for (std::jthread& thread : m_threads)
        thread = std::jthread([this] { decodeFiles(); });
}

ParallelDecode::~ParallelDecode()
{
    m_outcome = Failure(Error{ErrorKind::Cancelled});
    serve({});
}

bool ParallelDecode::serves(const ImportPlan& plan) const
{
    const auto isSame = [](const ImportPart& a, const ImportPart& b) {
        return a.file.path == b.file.path && a.file.version == b.file.version &&
               a.file.decoder.descriptor == b.file.decoder.descriptor &&
               std::ranges::equal(a.placements, b.placements, {}, &ImagePlacement::from, &ImagePlacement::from);
    };
    return plan.levelsInEachFile() == m_levels && std::ranges::equal(plan.parts, m_parts, isSame);
}

void ParallelDecode::decodeFiles()
{
    for (size_t index = m_nextFile++; index < m_parts.size() && decodeFile(index);)
        index = m_nextFile++;
    const std::scoped_lock lock(m_mutex);
    --m_running;
    m_posted.notify_one();
}

Result<void> ParallelDecode::decodeFile(size_t index)
{
    const auto wants = [&](size_t level, size_t image) {
        return level < m_levels && std::ranges::any_of(
                                       m_parts[index].placements,
                                       [&](const ImagePlacement& placement) {
                                           return image >= placement.from.z &&
                                                  image < placement.from.z + placement.from.size.depth;
                                       });
    };
    const auto countNarrowed = [this](Narrowed more) {
        const std::scoped_lock lock(m_mutex);
        m_narrowed += more;
    };
    const Result<void> decoded =
        m_parts[index].file.decode({std::bind_front(&ParallelDecode::write, this, index), wants, countNarrowed,
                                    std::bind_front(&ParallelDecode::writeFrom, this, index)});
    auto finished = post([=, this] { return decoded ? m_receiver->finish(index) : decoded; });
    return goesAhead(0) ? decoded : finished.get();
}

Result<void> ParallelDecode::write(size_t index, const Region& region, Bytes bytes)
{
    if (!goesAhead(bytes.size()))
        return post([&] { return handOver(index, region, bytes); }).get();
    const auto copy = std::make_shared<HostBuffer>(TB_TRY(HostBuffer::allocate(bytes.size())));
    std::ranges::copy(bytes, copy->data());
    post([=, this] { return handOver(index, region, Bytes(copy->bytes())); });
    return {};
}

Result<void> ParallelDecode::writeFrom(size_t index, const Region& region, const ReadAt& read)
{
    const SourceFile& file = m_parts[index].file;
    const ReadAt namingFile = [&read, attempt = fmt::format("read {}", file.path.string())](size_t offset,
                                                                                            MutableBytes bytes) {
        return attempting(attempt, read(offset, bytes));
    };
    auto written = post([&] { return handOver(index, region, namingFile); });
    // Such texels need no decoding, so going ahead means bringing them from the disk into the system's cache.
    if (const Result<InputFile> input = InputFile::open(file.path)) {
        size_t offset = 0;
        while (goesAhead(kMiB) && input->read(offset, kMiB))
            offset += kMiB;
    }
    return written.get();
}

bool ParallelDecode::goesAhead(size_t bytes)
{
    const std::scoped_lock lock(m_mutex);
    if (bytes >= m_aheadBytes)
        return false;
    m_aheadBytes -= bytes;
    return true;
}

std::future<Result<void>> ParallelDecode::post(Step step)
{
    const std::scoped_lock lock(m_mutex);
    m_steps.emplace_back([this, step = std::move(step)] {
        // Nobody reads the future of a step that went ahead, so an exception would be lost there.
        if (m_outcome)
            m_outcome = catchingBadAlloc(step);
        return m_outcome;
    });
    m_posted.notify_one();
    return m_steps.back().get_future();
}

Result<void> ParallelDecode::handOver(size_t index, const Region& region, const DecodedTexels& texels)
{
    m_doneBytes += packedBytes(m_parts[index].file.decoder.descriptor.format, region.size);
    return region.level < m_levels ? m_receiver->write(index, region, texels) : Result<void>();
}

void ParallelDecode::serve(const Step& betweenSteps)
{
    std::unique_lock lock(m_mutex);
    m_aheadBytes = 0;
    while (m_running > 0 || !m_steps.empty()) {
        m_posted.wait_for(lock, std::chrono::milliseconds(5), [this] { return m_running == 0 || !m_steps.empty(); });
        std::packaged_task<Result<void>()> next;
        if (!m_steps.empty()) {
            next = std::move(m_steps.front());
            m_steps.pop_front();
        }
        lock.unlock();
        if (next.valid())
            next();
        if (m_outcome)
            m_outcome = betweenSteps();
        lock.lock();
    }
}

Result<Narrowed> ParallelDecode::deliver(const DecodeReceiver& receiver, Progress& progress)
{
    size_t totalBytes = 0;
    for (const ImportPart& part : m_parts)
        totalBytes += arrayBytes(part.file.decoder.descriptor);
    m_receiver = &receiver;
    serve([&] { return progress.advance(static_cast<double>(m_doneBytes), static_cast<double>(totalBytes)); });
    return m_outcome.map([this] { return m_narrowed; });
}

} // namespace tb
