#pragma once

// A launch as the program has asked for it.

#include "app/agent/CheckJob.h"
#include "app/agent/Driver.h"
#include "capture/KernelSignature.h"

#include <list>
#include <map>

namespace tb::agent {

struct Kernel {
    struct Parameter : KernelParameter {
        size_t offset = 0;
        size_t bytes = 0;
    };

    std::string name; ///< Demangled.
    std::vector<Parameter> parameters;
    std::optional<bool> isMatched; ///< By the settings' pattern, once that has been tried.
    bool hasBeenListed = false;
    bool hasBeenRefused = false;
    int stalls = 0; ///< So many of its latest launches have outlasted our patience.
    /// Of what the pointers without a declared type lead to, by their places among the arguments' bytes.
    std::map<size_t, std::optional<ElementType>> guessedTypes;
};

struct KernelCall {
    Kernel* kernel = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    std::vector<std::byte> arguments; ///< Each at its parameter's offset.
    CUgraphNode node = nullptr;
};

/// Of one kernel, or of a graph.
struct Launch {
    Kernel* kernel = nullptr; ///< All graphs share one, which has only a name.
    std::vector<KernelCall> calls;
    bool isGraph = false;
    // What a graph's copies and memsets write.
    std::vector<ByteBox> writtenMemory; ///< Their offsets are addresses.
    std::vector<CUarray> writtenArrays;
    bool mayWriteAnything = false; ///< Some of its arguments are not known.
    bool hasRun = false;
    std::optional<size_t> event; ///< Where the log has a graph's calls.
};
using LaunchPtr = std::shared_ptr<Launch>;

/// Reads launches and graphs from the driver, and keeps what it has learned of each kernel.
class LaunchReader {
public:
    /// `function` is a CUfunction or a CUkernel. The arguments are in `pointers` or in `extra`, as cuLaunchKernel has
    /// them. `call` brings the sizes.
    LaunchPtr ofKernel(void* function, const char* symbol, KernelCall call, void** pointers, void** extra);
    /// Never null.
    LaunchPtr ofGraph(CUgraphExec graph);

    /// For a graph that is made or updated.
    void learn(CUgraphExec graph, CUgraph source);
    /// Without parameters, the node has been changed in a way that we do not follow.
    void changeNode(CUgraphExec graph, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters);
    void forget(CUgraphExec graph) { m_graphs.erase(graph); }
    /// For when a module ends, since its handles are used again. Launches and graphs keep the kernels that they have.
    void forgetKernels();

private:
    Kernel& kernelOf(void* function, const char* symbol);
    KernelCall callOf(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& parameters);
    void addNodes(CUgraph graph, Launch& launch);
    bool addNode(CUgraphNode node, Launch& launch);

    std::map<void*, Kernel> m_kernels; ///< By their handles.
    std::list<std::map<void*, Kernel>> m_forgotten;
    Kernel m_graphKernel{.name = "CUDA graph"};
    std::map<CUgraphExec, LaunchPtr> m_graphs;
};

} // namespace tb::agent
