#pragma once

#include "app/agent/CheckJob.h"
#include "app/agent/Scratch.h"
#include "base/HostBuffer.h"

#include <array>

namespace tb::agent {

/// Runs the kernels of Checks.cu in one context, which must be current. What it holds there ends with that context.
class Checker {
public:
    /// Each is the kernel of that name.
    enum Pass : std::uint8_t { Refresh, Keep, FindNew, CountKept };

    explicit Checker(Waiter& waiter) : m_scratch(waiter) {}

    bool isLoaded() const { return m_signal != nullptr; }
    /// The context must be idle, since loading a module may wait for it.
    Result<void> load();

    Scratch& scratch() { return m_scratch; }
    /// It waits for none of the program's.
    CUstream stream() const { return m_stream; }
    Result<void> finish() const;

    Result<void> enqueue(Pass pass, std::span<const CheckJob> jobs, CUstream stream);
    /// Of the pass that has ended last.
    bool hasFindings() const { return *m_signal != 0; }
    /// One for each job of that pass. No kernel of ours may still be waiting. It clears them for the next pass.
    Result<std::vector<Finding>> takeFindings();
    /// A whole pass, on our stream.
    Result<std::vector<Finding>> run(Pass pass, std::span<const CheckJob> jobs);

    Result<void> markWritten(CUdeviceptr mask, size_t bytes, const ByteBox& box) const;
    /// Waits for the bytes.
    Result<void> read(CUdeviceptr from, MutableBytes to) const;

private:
    unsigned blocksFor(size_t items) const;

    Scratch m_scratch;
    CUstream m_stream = nullptr;
    std::array<CUfunction, 5> m_kernels{}; ///< The passes, and then markWritten.
    int m_processors = 0;
    CUdeviceptr m_findings = 0; ///< The gate follows them.
    volatile unsigned* m_signal = nullptr;
    size_t m_jobs = 0;
};

} // namespace tb::agent
