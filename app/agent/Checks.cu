// The agent's kernels. They only read the program's memory. blockIdx.y chooses the job.
#include "CheckJob.h"
#include "UsualNan.h"

using namespace tb::agent;

namespace {

using Count = unsigned long long;

union Granule {
    uint4 vector;
    unsigned words[4];
};

/// A buffer may end within its last granule.
__device__ Granule load(const char* memory, size_t granule, size_t bytes)
{
    const size_t start = granule * kGranuleBytes;
    Granule value{};
    if (start + kGranuleBytes <= bytes && reinterpret_cast<size_t>(memory) % kGranuleBytes == 0) {
        value.vector = *reinterpret_cast<const uint4*>(memory + start);
        return value;
    }
#pragma unroll
    for (unsigned at = 0; at < kGranuleBytes; ++at) {
        if (start + at < bytes)
            value.words[at / 4] |= static_cast<unsigned>(static_cast<unsigned char>(memory[start + at])) << at % 4 * 8;
    }
    return value;
}

__device__ uint4& keptAt(const CheckJob& job, size_t granule)
{
    return reinterpret_cast<uint4*>(job.kept)[granule];
}

__device__ unsigned writtenAt(const CheckJob& job, size_t granule)
{
    return job.written != nullptr ? job.written[granule] : kAllWordsWritten;
}

template <class Work>
__device__ void forEachGranule(const CheckJob& job, Work work)
{
    const size_t stride = static_cast<size_t>(gridDim.x) * kCheckThreads;
    for (size_t granule = job.firstGranule + blockIdx.x * kCheckThreads + threadIdx.x; granule < job.endGranule;
         granule += stride)
        work(granule);
}

/// Returns whether the granule had changed.
__device__ bool update(const CheckJob& job, size_t granule, const Granule& now)
{
    const Granule kept = load(job.kept, granule, job.bytes);
    unsigned changed = 0;
#pragma unroll
    for (unsigned word = 0; word < 4; ++word)
        changed |= now.words[word] != kept.words[word] ? 1U << word : 0;
    if (changed == 0)
        return false;
    keptAt(job, granule) = now.vector;
    if (job.written != nullptr)
        job.written[granule] |= changed;
    return true;
}

__device__ void report(const CheckBatch& batch, const Finding& own)
{
    __shared__ Finding block;
    const bool hasAny = own.changedEnd != 0 || own.nans != 0 || own.infinities != 0;
    if (threadIdx.x == 0)
        block = {};
    if (__syncthreads_or(hasAny) == 0)
        return;
    const auto merge = [](Finding& total, const Finding& more) {
        if (more.changedEnd != 0) {
            atomicMax(&total.changedEnd, more.changedEnd);
            return;
        }
        atomicAdd(&total.nans, more.nans);
        atomicAdd(&total.fillers, more.fillers);
        atomicAdd(&total.infinities, more.infinities);
        atomicMax(&total.firstNan, more.firstNan);
        atomicMax(&total.firstInfinity, more.firstInfinity);
    };
    if (hasAny)
        merge(block, own);
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    merge(batch.findings[blockIdx.y], block);
    if (atomicExch(batch.gate, 1) == 0)
        *batch.signal = 1;
}

/// The exponent's bits within a word. For doubles that is the upper word.
__device__ unsigned exponentBits(FloatKind kind)
{
    return kind == FloatKind::F16    ? 0x7c00
           : kind == FloatKind::BF16 ? 0x7f80
           : kind == FloatKind::F32  ? 0x7f800000
                                     : 0x7ff00000;
}

/// True for any granule with a NaN or an infinity, and for a few others.
__device__ bool mayBeNonFinite(FloatKind kind, const Granule& value)
{
    const unsigned exponent = exponentBits(kind);
    bool may = false;
#pragma unroll
    for (unsigned index = 0; index < 4; ++index) {
        const unsigned word = value.words[index];
        if (kind != FloatKind::F64 || index % 2 == 1)
            may |= (word & exponent) == exponent || (word >> 16 & exponent) == exponent;
    }
    return may;
}

__device__ Count elementAt(const Granule& value, unsigned at, unsigned bytes)
{
    const uint4 v = value.vector;
    const Count half = at < 8 ? v.x | Count{v.y} << 32 : v.z | Count{v.w} << 32;
    return half >> at % 8 * 8 & ~Count{0} >> (64 - 8 * bytes);
}

/// Adds the NaNs and infinities among the words that are `written`, other than those that `before` has too.
__device__ void tally(const CheckJob& job, size_t granule, const Granule& value, unsigned written,
                      const Granule& before, Finding& found)
{
    const unsigned bytes = job.kind == FloatKind::F64 ? 8 : job.kind == FloatKind::F32 ? 4 : 2;
    const Count all = ~Count{0} >> (64 - 8 * bytes);
    const Count infinity = Count{exponentBits(job.kind)} << (bytes == 8 ? 32 : 0);
    for (unsigned at = 0; at < kGranuleBytes; at += bytes) {
        const Count bits = elementAt(value, at, bytes);
        const Count magnitude = bits & all >> 1;
        if (magnitude < infinity || bits == elementAt(before, at, bytes) ||
            (written >> at / 4 & (bytes == 8 ? 3 : 1)) == 0)
            continue;
        if (magnitude > infinity && job.isKindGuessed && !tb::isUsualNan(bits, infinity, all >> 1))
            continue;
        const Count place = ~Count{granule * kGranuleBytes + at};
        if (magnitude > infinity) {
            ++found.nans;
            found.fillers += bits == all ? 1 : 0;
            found.firstNan = max(found.firstNan, place);
        } else {
            ++found.infinities;
            found.firstInfinity = max(found.firstInfinity, place);
        }
    }
}

} // namespace

/// Brings the shadow up to date, and finds whether that was needed.
extern "C" __global__ void refresh(const CheckBatch batch)
{
    const CheckJob job = batch.jobs[blockIdx.y];
    Finding found{};
    forEachGranule(job, [&](size_t granule) {
        if (update(job, granule, load(job.now, granule, job.bytes)))
            found.changedEnd = (granule + 1) * kGranuleBytes;
    });
    report(batch, found);
}

/// The same without a finding, which spares reading the shadow. It does nothing once an earlier pass has a finding.
extern "C" __global__ void keep(const CheckBatch batch)
{
    const CheckJob job = batch.jobs[blockIdx.y];
    if (*batch.gate != 0)
        return;
    forEachGranule(job, [&](size_t granule) {
        const Granule now = load(job.now, granule, job.bytes);
        if (writtenAt(job, granule) == kAllWordsWritten)
            keptAt(job, granule) = now.vector;
        else
            update(job, granule, now);
    });
}

/// Finds the NaNs and infinities that the shadow does not have.
extern "C" __global__ void findNew(const CheckBatch batch)
{
    const CheckJob job = batch.jobs[blockIdx.y];
    Finding found{};
    forEachGranule(job, [&](size_t granule) {
        const Granule now = load(job.now, granule, job.bytes);
        if (mayBeNonFinite(job.kind, now))
            tally(job, granule, now, kAllWordsWritten, load(job.kept, granule, job.bytes), found);
    });
    report(batch, found);
}

/// Finds those that the shadow has where it was written.
extern "C" __global__ void countKept(const CheckBatch batch)
{
    const CheckJob job = batch.jobs[blockIdx.y];
    Finding found{};
    forEachGranule(job, [&](size_t granule) {
        const Granule kept = load(job.kept, granule, job.bytes);
        if (mayBeNonFinite(job.kind, kept))
            tally(job, granule, kept, writtenAt(job, granule), {}, found);
    });
    report(batch, found);
}

/// Sets the bits of the words that the box touches, up to `bytes`. The mask is a whole number of words long.
extern "C" __global__ void markWritten(unsigned* mask, size_t bytes, const ByteBox box)
{
    // One word of the mask stands for 16 of the buffer.
    const size_t perRow = box.width / 64 + 2;
    const size_t stride = static_cast<size_t>(gridDim.x) * kCheckThreads;
    for (size_t item = blockIdx.x * kCheckThreads + threadIdx.x; item < perRow * box.height * box.depth;
         item += stride) {
        const size_t row = item / perRow;
        const size_t start = box.offset + row / box.height * box.imageBytes + row % box.height * box.pitch;
        const size_t end = min(start + box.width, bytes);
        const size_t index = start / 64 + item % perRow;
        unsigned bits = 0;
        for (unsigned word = 0; word < 16; ++word) {
            const size_t at = index * 64 + word * 4;
            bits |= at + 4 > start && at < end ? 1U << (word / 4 * 8 + word % 4) : 0;
        }
        if (bits != 0)
            atomicOr(&mask[index], bits);
    }
}
