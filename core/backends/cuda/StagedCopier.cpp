#include "cuda/StagedCopier.h"

#include "base/Checked.h"
#include "base/Parallel.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <thread>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace tb::cuda {
namespace {

// docs/performance.md tells how these were chosen.
constexpr size_t kChunkBytes = 8 * kMiB;
constexpr size_t kRingChunks = 8;
/// An upload is faster through a ring that stays in the processor's cache; a readback, with more copies queued.
constexpr size_t kUploadChunks = 4;
constexpr size_t kMostThreads = 14;
/// What one thread copies at a time.
constexpr size_t kShareBytes = 256 * kKiB;

/// A memcpy that writes past the cache. An ordinary store first reads the line that it replaces, which halves the
/// speed of a large copy, and the C library avoids that only for blocks much larger than a chunk.
void copyPastCache(std::byte* to, const std::byte* from, size_t bytes)
{
#ifdef __SSE2__
    constexpr size_t kLine = 64;
    const size_t head = std::min(bytes, (kLine - reinterpret_cast<std::uintptr_t>(to) % kLine) % kLine);
    std::memcpy(to, from, head);
    size_t done = head;
    for (; done + kLine <= bytes; done += kLine) {
        const auto* source = reinterpret_cast<const __m128i*>(from + done);
        auto* target = reinterpret_cast<__m128i*>(to + done);
        for (size_t i = 0; i < kLine / sizeof(__m128i); ++i)
            _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
    std::memcpy(to + done, from + done, bytes - done);
#else
    std::memcpy(to, from, bytes);
#endif
}

} // namespace

/// One copy, cut into pieces that each fit a chunk, and those into shares that the threads take in order. A piece is
/// opened by the thread that takes its first share and closed by the one that finishes its last, so the work goes on
/// however many threads there turn out to be.
class StagedCopier::Job {
public:
    Job(std::span<const Chunk> ring, CUstream stream, Direction direction)
        : m_ring(ring), m_stream(stream), m_direction(direction)
    {
    }

    void addPlane(const PlaneBox& plane, std::byte* packed, size_t pieceBytes)
    {
        const size_t rows = std::clamp<size_t>(pieceBytes / plane.rowBytes, 1, plane.rows);
        const bool contiguous = plane.packedImageBytes == plane.rowBytes * plane.rows;
        const size_t images = contiguous ? std::max<size_t>(pieceBytes / plane.packedImageBytes, 1) : 1;
        for (size_t z = 0; z < plane.images; z += images) {
            for (size_t y = 0; y < plane.rows; y += rows) {
                Piece& piece = m_pieces.emplace_back();
                piece.box = plane;
                piece.box.y += y;
                piece.box.z += z;
                piece.box.rows = std::min(rows, plane.rows - y);
                piece.box.images = std::min(images, plane.images - z);
                piece.host = {packed + z * plane.packedImageBytes + plane.packedOffset + y * plane.rowBytes,
                              plane.rowBytes * piece.box.rows * piece.box.images};
                for (size_t offset = 0; offset < piece.host.size(); offset += kShareBytes, ++piece.sharesLeft)
                    m_shares.push_back({m_pieces.size() - 1, offset});
            }
        }
    }

    /// Copies may still be in flight when this returns.
    Result<void> run(const Context& context)
    {
        for (size_t index = 0; m_direction == Direction::ReadBack && index < m_ring.size(); ++index)
            TB_TRY(send(index));
        std::vector<Result<void>> outcomes(std::min({hardwareThreads(), kMostThreads, m_shares.size()}));
        parallelFor(outcomes.size(), 1, [&](size_t thread, size_t /*end*/) {
            context.enter();
            for (size_t next = m_nextShare++; next < m_shares.size() && !m_failed; next = m_nextShare++) {
                outcomes[thread] = copyShare(m_shares[next]);
                if (!outcomes[thread])
                    m_failed = true;
            }
        });
        for (const Result<void>& outcome : outcomes)
            TB_TRY(outcome);
        return {};
    }

private:
    struct Piece {
        PlaneBox box;
        MutableBytes host;
        std::atomic<bool> sent = false;   ///< The GPU has been asked to move it.
        std::atomic<bool> opened = false; ///< The GPU is done with its chunk.
        std::atomic<size_t> sharesLeft = 0;
    };
    struct Share {
        size_t piece;
        size_t offset;
    };

    const Chunk& chunkOf(size_t piece) const { return m_ring[piece % m_ring.size()]; }

    /// False if another thread failed meanwhile. Waits are shorter than waking a sleeping thread would be.
    bool await(const std::atomic<bool>& flag) const
    {
        while (!flag && !m_failed)
            std::this_thread::yield();
        return !m_failed;
    }

    Result<void> send(size_t index)
    {
        if (index >= m_pieces.size())
            return {};
        const Chunk& chunk = chunkOf(index);
        const CUDA_MEMCPY3D copy = linearCopy(m_pieces[index].box, m_direction, CU_MEMORYTYPE_HOST, chunk.memory);
        TB_TRY(TB_CU(cuMemcpy3DAsync, &copy, m_stream));
        TB_TRY(TB_CU(cuEventRecord, chunk.moved.get(), m_stream));
        m_pieces[index].sent = true;
        return {};
    }

    Result<void> copyShare(Share share)
    {
        // An upload fills a chunk once the piece before it in that chunk has left; a readback empties it once the piece
        // itself has arrived, and then asks for the next.
        const bool uploading = m_direction == Direction::Upload;
        const size_t lag = uploading ? m_ring.size() : 0;
        Piece& piece = m_pieces[share.piece];
        const Chunk& chunk = chunkOf(share.piece);
        if (share.offset == 0) {
            if (share.piece >= lag && await(m_pieces[share.piece - lag].sent))
                TB_TRY(TB_CU(cuEventSynchronize, chunk.moved.get()));
            piece.opened = true;
        }
        if (!await(piece.opened))
            return {};
        const size_t bytes = std::min(kShareBytes, piece.host.size() - share.offset);
        if (uploading)
            std::memcpy(chunk.memory + share.offset, &piece.host[share.offset], bytes);
        else
            copyPastCache(&piece.host[share.offset], chunk.memory + share.offset, bytes);
        return --piece.sharesLeft == 0 ? send(share.piece + m_ring.size() - lag) : Result<void>();
    }

    std::span<const Chunk> m_ring;
    CUstream m_stream;
    Direction m_direction;
    std::deque<Piece> m_pieces;
    std::vector<Share> m_shares;
    std::atomic<size_t> m_nextShare = 0;
    std::atomic<bool> m_failed = false;
};

Result<StagedCopier> StagedCopier::create(ContextPtr context)
{
    StagedCopier copier;
    copier.m_context = std::move(context);
    copier.m_memory = TB_TRY(allocateRegistered(copier.m_context, kRingChunks * kChunkBytes));
    for (OwnedStream& stream : copier.m_streams)
        TB_TRY(TB_CU(cuStreamCreate, stream.out(), CU_STREAM_NON_BLOCKING));
    for (size_t index = 0; index < kRingChunks; ++index) {
        Chunk& chunk = copier.m_ring.emplace_back();
        chunk.memory = copier.m_memory.data() + index * kChunkBytes;
        TB_TRY(TB_CU(cuEventCreate, chunk.moved.out(), CU_EVENT_DISABLE_TIMING));
    }
    return copier;
}

Result<void> StagedCopier::copy(const CudaArray& array, const Region& region, Direction direction, std::byte* packed)
{
    // A few pieces even for a small copy, so that the threads' work and the GPU's overlap.
    const size_t pieceBytes = std::clamp(packedBytes(array.format(), region.size) / 4, kMiB, kChunkBytes);
    CUstream stream = m_streams[direction == Direction::Upload ? 0 : 1].get();
    Job job({m_ring.data(), direction == Direction::Upload ? kUploadChunks : kRingChunks}, stream, direction);
    for (const PlaneBox& plane : array.boxes(region)) {
        if (plane.rowBytes > kChunkBytes)
            return fail(ErrorKind::DeviceError, "A row of {} bytes does not fit a staging chunk.", plane.rowBytes);
        job.addPlane(plane, packed, pieceBytes);
    }
    const Result<void> outcome = job.run(*m_context);
    // Also after a failure, so that nothing is in flight when the ring is used again.
    const Result<void> finished = TB_CU(cuStreamSynchronize, stream);
    return outcome ? finished : outcome;
}

} // namespace tb::cuda
