#include "cuda/StagedCopier.h"

#include "base/Checked.h"
#include "base/Parallel.h"
#include "base/Stopwatch.h"
#include "cuda/HostCopies.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <deque>
#include <thread>

namespace tb::cuda {
namespace {

// docs/performance.md tells how these were chosen.
constexpr size_t kRingBytes = 64 * kMiB;
/// An upload is faster through a ring that stays in the processor's shared cache; a readback, with more copies queued.
constexpr size_t kUploadRingBytes = 16 * kMiB;
/// The GPU is slow to read what is still in a core's own cache, where a read from a file leaves it. In a longer ring,
/// later bytes have pushed it out by then.
constexpr size_t kFileRingBytes = 32 * kMiB;
constexpr size_t kMostPiecesInFlight = 32;
constexpr size_t kSmallestPiece = kMiB;
constexpr size_t kLargestUploadPiece = 4 * kMiB;
constexpr size_t kLargestReadBackPiece = 8 * kMiB;
constexpr size_t kMostThreads = 16;
/// What one thread copies, or reads from a file, at a time.
constexpr size_t kCopiedShare = 64 * kKiB;
constexpr size_t kReadShare = 128 * kKiB;

/// Most waits are shorter than waking a sleeping thread would be. The others are for a disk.
void idle(const Stopwatch& waiting)
{
    if (waiting.seconds() < 0.005)
        std::this_thread::yield();
    else
        std::this_thread::sleep_for(std::chrono::microseconds(100));
}

} // namespace

/// One copy, cut into pieces that the GPU moves, and those into shares that the threads take in order. The first thread
/// also talks to the driver, so the work goes on however many others there turn out to be.
class StagedCopier::Job {
public:
    /// `move` fills or empties a share of the ring, given its offset in the packed bytes.
    Job(StagedCopier& copier, Direction direction, size_t ringBytes, size_t shareBytes, ReadPacked move)
        : m_copier(copier), m_direction(direction), m_stream(copier.m_streams[isUpload() ? 0 : 1].get()),
          m_ringBytes(ringBytes), m_shareBytes(shareBytes), m_move(std::move(move))
    {
    }

    Result<void> run(const CudaArray& array, const Region& region)
    {
        m_totalBytes = packedBytes(array.format(), region.size);
        for (const PlaneBox& plane : array.boxes(region))
            addPlane(plane);
        const Result<void> outcome =
            tryInParallel(std::min({hardwareThreads(), kMostThreads, m_shareCount}), 1, [this](size_t thread, size_t) {
                Result<void> own = thread == 0 ? dispatch() : help();
                if (!own)
                    m_hasFailed = true;
                return own;
            });
        // Also after a failure, so that nothing is in flight when the ring is used again.
        const Result<void> finished = TB_CU(cuStreamSynchronize, m_stream);
        return outcome ? finished : outcome;
    }

private:
    struct Piece {
        PlaneBox box;
        size_t offset = 0; ///< In the packed bytes.
        size_t bytes = 0;
        size_t position = 0;   ///< In the ring, counting on from turn to turn.
        size_t after = 0;      ///< How many pieces must have left the ring to make room for this one.
        size_t firstShare = 0; ///< Counted through all pieces.
        std::atomic<size_t> sharesLeft = 0;
    };

    bool isUpload() const { return m_direction == Direction::Upload; }
    std::byte* memoryOf(const Piece& piece) const { return m_copier.m_ring.data() + piece.position % m_ringBytes; }
    CUevent eventOf(size_t piece) const { return m_copier.m_events[piece % kMostPiecesInFlight].get(); }

    /// Each piece costs the GPU a pause, so they are large. But it is idle while the threads fill the first piece of an
    /// upload and empty the last of a readback, so they grow from that end.
    size_t nextPieceBytes() const
    {
        const size_t wanted = isUpload() ? m_plannedBytes / 2 : (m_totalBytes - m_plannedBytes) / 3;
        return std::clamp(std::bit_floor(wanted), kSmallestPiece,
                          isUpload() ? kLargestUploadPiece : kLargestReadBackPiece);
    }

    void addPlane(const PlaneBox& plane)
    {
        const bool isContiguous = plane.packedImageBytes == plane.rowBytes * plane.rows;
        for (size_t y = 0, z = 0; z < plane.images;) {
            const size_t wanted = nextPieceBytes();
            PlaneBox box = plane;
            box.y += y;
            box.z += z;
            box.rows = std::clamp<size_t>(wanted / plane.rowBytes, 1, plane.rows - y);
            box.images = isContiguous && box.rows == plane.rows
                             ? std::clamp<size_t>(wanted / plane.packedImageBytes, 1, plane.images - z)
                             : 1;
            addPiece(box, z * plane.packedImageBytes + plane.packedOffset + y * plane.rowBytes);
            y = (y + box.rows) % plane.rows;
            z += y == 0 ? box.images : 0;
        }
    }

    /// A copy goes on where the last one ended, since the GPU is slow to reach what is still in a core's own cache.
    void addPiece(const PlaneBox& box, size_t offset)
    {
        const size_t bytes = box.rowBytes * box.rows * box.images;
        size_t position = roundUp(m_copier.m_position, 4 * kKiB);
        if (position % m_ringBytes + bytes > m_ringBytes)
            position = roundUp(position, m_ringBytes);
        m_copier.m_position = position + bytes;
        size_t after = m_pieces.empty() ? 0 : m_pieces.back().after;
        while (after < m_pieces.size() && (m_pieces[after].position + m_ringBytes < position + bytes ||
                                           m_pieces.size() - after >= kMostPiecesInFlight))
            ++after;
        Piece& piece = m_pieces.emplace_back();
        piece.box = box;
        piece.offset = offset;
        piece.bytes = bytes;
        piece.position = position;
        piece.after = after;
        piece.firstShare = m_shareCount;
        piece.sharesLeft = divideRoundingUp(bytes, m_shareBytes);
        m_shareCount += piece.sharesLeft;
        m_plannedBytes += bytes;
    }

    size_t pieceOf(size_t share) const
    {
        return static_cast<size_t>(std::ranges::upper_bound(m_pieces, share, {}, &Piece::firstShare) -
                                   m_pieces.begin()) -
               1;
    }

    /// An upload fills a piece once there is room for it; a readback empties it once it has arrived.
    bool isOpen(size_t piece) const { return m_moved >= (isUpload() ? m_pieces[piece].after : piece + 1); }

    Result<void> moveShare(size_t share)
    {
        Piece& piece = m_pieces[pieceOf(share)];
        const size_t start = (share - piece.firstShare) * m_shareBytes;
        TB_TRY(m_move(piece.offset + start, {memoryOf(piece) + start, std::min(m_shareBytes, piece.bytes - start)}));
        --piece.sharesLeft;
        return {};
    }

    Result<void> help()
    {
        for (size_t share = m_nextShare++; share < m_shareCount; share = m_nextShare++) {
            const size_t piece = pieceOf(share);
            for (const Stopwatch waiting; !isOpen(piece) && !m_hasFailed;)
                idle(waiting);
            if (m_hasFailed)
                break;
            TB_TRY(moveShare(share));
        }
        return {};
    }

    Result<void> send(size_t index)
    {
        const Piece& piece = m_pieces[index];
        const CUDA_MEMCPY3D copy = linearCopy(piece.box, m_direction, CU_MEMORYTYPE_HOST, memoryOf(piece));
        TB_TRY(TB_CU(cuMemcpy3DAsync, &copy, m_stream));
        return index < awaitedPieces() ? TB_CU(cuEventRecord, eventOf(index), m_stream) : Result<void>();
    }

    /// No thread waits for the last pieces of an upload.
    size_t awaitedPieces() const { return isUpload() ? m_pieces.back().after : m_pieces.size(); }

    /// Returns whether one more piece has been moved.
    Result<bool> noteMoved(size_t sent)
    {
        if (m_moved >= std::min(sent, awaitedPieces()))
            return false;
        const CUresult state = driver().cuEventQuery(eventOf(m_moved));
        if (state == CUDA_ERROR_NOT_READY)
            return false;
        TB_TRY(checkCall("cuEventQuery", state));
        ++m_moved;
        return true;
    }

    /// Sends the pieces and watches for their ends. It takes a share when there is nothing else to do, and never waits
    /// for one.
    Result<void> dispatch()
    {
        m_copier.m_context->enter();
        Stopwatch waiting;
        for (size_t sent = 0, done = 0; std::min(sent, done) < m_pieces.size() && !m_hasFailed;) {
            while (done < m_pieces.size() && m_pieces[done].sharesLeft == 0)
                ++done;
            const bool canSend = sent < m_pieces.size() && done >= (isUpload() ? sent + 1 : m_pieces[sent].after);
            if (canSend)
                TB_TRY(send(sent++));
            const bool hasMoved = TB_TRY(noteMoved(sent));
            size_t share = m_nextShare;
            if (canSend || hasMoved)
                waiting = {};
            else if (share >= m_shareCount || !isOpen(pieceOf(share)))
                idle(waiting);
            else if (m_nextShare.compare_exchange_strong(share, share + 1))
                TB_TRY(moveShare(share));
        }
        return {};
    }

    StagedCopier& m_copier;
    Direction m_direction;
    CUstream m_stream;
    size_t m_ringBytes;
    size_t m_shareBytes;
    ReadPacked m_move;
    size_t m_totalBytes = 0;
    size_t m_plannedBytes = 0;
    size_t m_shareCount = 0;
    std::deque<Piece> m_pieces;
    std::atomic<bool> m_hasFailed = false;
    std::atomic<size_t> m_moved = 0; ///< The count of pieces that the GPU is done with.
    /// On a cache line of its own, since all threads write it.
    alignas(64) std::atomic<size_t> m_nextShare = 0;
};

Result<StagedCopier> StagedCopier::create(ContextPtr context)
{
    StagedCopier copier;
    copier.m_context = std::move(context);
    copier.m_ring = TB_TRY(allocateRegistered(copier.m_context, kRingBytes));
    for (OwnedStream& stream : copier.m_streams)
        TB_TRY(TB_CU(cuStreamCreate, stream.out(), CU_STREAM_NON_BLOCKING));
    copier.m_events.resize(kMostPiecesInFlight);
    for (OwnedEvent& event : copier.m_events)
        TB_TRY(TB_CU(cuEventCreate, event.out(), CU_EVENT_DISABLE_TIMING));
    return copier;
}

Result<void> StagedCopier::copy(const CudaArray& array, const Region& region, Direction direction, std::byte* packed)
{
    const auto move = [=](size_t offset, MutableBytes share) {
        // A core fills the shared cache slowly, and the GPU reads memory slowly. So the shares take turns.
        if (direction == Direction::ReadBack)
            copyPastCache(packed + offset, share.data(), share.size());

        else if (offset / kCopiedShare % 2 == 0)
            copyPastCache(share.data(), packed + offset, share.size());
        else
            copyToSharedCache(share.data(), packed + offset, share.size());
        return Result<void>();
    };
    return Job(*this, direction, direction == Direction::Upload ? kUploadRingBytes : kRingBytes, kCopiedShare, move)
        .run(array, region);
}

Result<void> StagedCopier::upload(const CudaArray& array, const Region& region, const ReadPacked& read)
{
    return Job(*this, Direction::Upload, kFileRingBytes, kReadShare, read).run(array, region);
}

} // namespace tb::cuda
