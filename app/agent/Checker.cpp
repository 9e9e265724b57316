#include "app/agent/Checker.h"

#include "base/Checked.h"

// See CheckKernels.cpp.
extern "C" __attribute__((visibility("hidden"))) const char tbCheckKernels[];

namespace tb::agent {
namespace {

constexpr size_t kMostFindings = 16384;
constexpr size_t kFindingsBytes = kMostFindings * sizeof(Finding);

} // namespace

Result<void> Checker::load()
{
    constexpr std::array kNames{"refresh", "keep", "findNew", "countKept", "markWritten"};
    if (m_kernels.back() == nullptr) {
        CUmodule module = nullptr;
        if (const CUresult loaded = driver().cuModuleLoadData(&module, tbCheckKernels); loaded != CUDA_SUCCESS)
            return fail(ErrorKind::MissingDevice, "Texelbench's kernels do not load on this GPU ({})",
                        errorName(loaded));
        for (size_t index = 0; index < kNames.size(); ++index)
            TB_TRY(TB_AGENT_CALL(cuModuleGetFunction, &m_kernels[index], module, kNames[index]));
    }
    CUdevice device = 0;
    TB_TRY(TB_AGENT_CALL(cuCtxGetDevice, &device));
    TB_TRY(TB_AGENT_CALL(cuDeviceGetAttribute, &m_processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
    if (m_stream == nullptr)
        TB_TRY(TB_AGENT_CALL(cuStreamCreate, &m_stream, CU_STREAM_NON_BLOCKING));
    if (m_findings == 0)
        TB_TRY(TB_AGENT_CALL(cuMemAlloc, &m_findings, kFindingsBytes + sizeof(unsigned)));
    TB_TRY(TB_AGENT_CALL(cuMemsetD8Async, m_findings, 0, kFindingsBytes + sizeof(unsigned), m_stream));
    TB_TRY(finish());
    void* signal = nullptr;
    TB_TRY(TB_AGENT_CALL(cuMemHostAlloc, &signal, sizeof(unsigned), CU_MEMHOSTALLOC_DEVICEMAP));
    m_signal = static_cast<unsigned*>(signal);
    *m_signal = 0;
    return {};
}

Result<void> Checker::finish() const
{
    return TB_AGENT_CALL(cuStreamSynchronize, m_stream);
}

unsigned Checker::blocksFor(size_t items) const
{
    return static_cast<unsigned>(std::clamp<size_t>(divideRoundingUp(items, kCheckThreads), 1, 8 * m_processors));
}

Result<void> Checker::enqueue(Pass pass, std::span<const CheckJob> jobs, CUstream stream)
{
    if (jobs.size() > kMostFindings)
        return fail(ErrorKind::BadArgument, "one launch reached more than {} buffers", kMostFindings);
    m_jobs = pass == Keep ? m_jobs : jobs.size();
    for (size_t first = 0; first < jobs.size(); first += CheckBatch::kMostJobs) {
        const auto some = jobs.subspan(first, std::min(CheckBatch::kMostJobs, jobs.size() - first));
        CheckBatch batch{.findings = pointerTo<Finding>(m_findings) + first,
                         .gate = pointerTo<unsigned>(m_findings + kFindingsBytes),
                         .signal = const_cast<unsigned*>(m_signal)};
        std::ranges::copy(some, batch.jobs);
        size_t longest = 0;
        for (const CheckJob& job : some)
            longest = std::max(longest, job.endGranule - job.firstGranule);
        void* arguments = &batch;
        TB_TRY(TB_AGENT_CALL(cuLaunchKernel, m_kernels[pass], blocksFor(longest), static_cast<unsigned>(some.size()), 1,
                             kCheckThreads, 1, 1, 0, stream, &arguments, nullptr));
    }
    return {};
}

Result<std::vector<Finding>> Checker::takeFindings()
{
    std::vector<Finding> findings(m_jobs);
    if (!hasFindings())
        return findings;
    const MutableBytes bytes = std::as_writable_bytes(std::span(findings));
    TB_TRY(read(m_findings, bytes));
    TB_TRY(TB_AGENT_CALL(cuMemsetD8Async, m_findings, 0, bytes.size(), m_stream));
    TB_TRY(TB_AGENT_CALL(cuMemsetD8Async, m_findings + kFindingsBytes, 0, sizeof(unsigned), m_stream));
    *m_signal = 0;
    TB_TRY(finish());
    return findings;
}

Result<std::vector<Finding>> Checker::run(Pass pass, std::span<const CheckJob> jobs)
{
    if (jobs.empty())
        return std::vector<Finding>();
    TB_TRY(enqueue(pass, jobs, m_stream));
    TB_TRY(finish());
    return takeFindings();
}

Result<void> Checker::markWritten(CUdeviceptr mask, size_t bytes, const ByteBox& box) const
{
    ByteBox rows = box;
    std::array<void*, 3> arguments{&mask, &bytes, &rows};
    return TB_AGENT_CALL(cuLaunchKernel, m_kernels.back(), blocksFor((box.width / 64 + 2) * box.height * box.depth), 1,
                         1, kCheckThreads, 1, 1, 0, m_stream, arguments.data(), nullptr);
}

Result<void> Checker::read(CUdeviceptr from, MutableBytes to) const
{
    TB_TRY(TB_AGENT_CALL(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(to.data()), from, to.size(), m_stream));
    return finish();
}

} // namespace tb::agent
