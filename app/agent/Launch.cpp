#include "app/agent/Launch.h"

#include "app/agent/CopyCall.h"

#include <cstring>
#include <cxxabi.h>

namespace tb::agent {
namespace {

std::string demangled(const char* symbol)
{
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                      std::free);
    return name && std::string_view(symbol).starts_with("_Z") ? name.get() : symbol;
}

bool knowsArguments()
{
    return driver().getParameter[0] != nullptr;
}

std::vector<Kernel::Parameter> askParameters(void* function, const std::string& name)
{
    std::vector<Kernel::Parameter> parameters;
    for (const auto ask : driver().getParameter) {
        const bool isUnanswered = parameters.empty() && ask != nullptr;
        for (Kernel::Parameter next;
             isUnanswered && ask(function, parameters.size(), &next.offset, &next.bytes) == CUDA_SUCCESS;)
            parameters.push_back(next);
    }
    const std::vector<KernelParameter> declared = parametersOf(name, parameters.size());
    for (size_t index = 0; index < parameters.size(); ++index)
        parameters[index] = {declared[index], parameters[index].offset, parameters[index].bytes};
    return parameters;
}

std::vector<std::byte> readArguments(const Kernel& kernel, void** pointers, void** extra)
{
    if (kernel.parameters.empty())
        return {};
    std::vector<std::byte> bytes(kernel.parameters.back().offset + kernel.parameters.back().bytes);
    for (size_t index = 0; pointers != nullptr && index < kernel.parameters.size(); ++index) {
        if (pointers[index] != nullptr)
            std::memcpy(&bytes[kernel.parameters[index].offset], pointers[index], kernel.parameters[index].bytes);
    }
    const void* packed = nullptr;
    size_t size = 0;
    for (; pointers == nullptr && extra != nullptr && *extra != nullptr; extra += 2) {
        const auto key = reinterpret_cast<std::uintptr_t>(extra[0]);
        packed = key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT ? extra[1] : packed;
        size = key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT ? *static_cast<const size_t*>(extra[1]) : size;
    }
    if (packed != nullptr)
        std::memcpy(bytes.data(), packed, std::min(size, bytes.size()));
    return bytes;
}

} // namespace

Kernel& LaunchReader::kernelOf(void* function, const char* symbol)
{
    if (const auto known = m_kernels.find(function); known != m_kernels.end())
        return known->second;
    for (const auto ask : driver().getName) {
        if (const char* name = nullptr; symbol == nullptr && ask != nullptr && ask(&name, function) == CUDA_SUCCESS)
            symbol = name;
    }
    const std::string name = symbol != nullptr ? demangled(symbol) : "unnamed kernel";
    return m_kernels[function] = {name, askParameters(function, name)};
}

void LaunchReader::forgetKernels()
{
    if (!m_kernels.empty())
        m_forgotten.push_back(std::exchange(m_kernels, {}));
}

LaunchPtr LaunchReader::ofKernel(void* function, const char* symbol, KernelCall call, void** pointers, void** extra)
{
    call.kernel = &kernelOf(function, symbol);
    call.arguments = readArguments(*call.kernel, pointers, extra);
    auto launch = std::make_shared<Launch>(Launch{.kernel = call.kernel, .mayWriteAnything = !knowsArguments()});
    launch->calls.push_back(std::move(call));
    return launch;
}

LaunchPtr LaunchReader::ofGraph(CUgraphExec graph)
{
    LaunchPtr& launch = m_graphs[graph];
    if (!launch)
        launch = std::make_shared<Launch>(Launch{.kernel = &m_graphKernel, .isGraph = true, .mayWriteAnything = true});
    return launch;
}

KernelCall LaunchReader::callOf(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& p)
{
    Kernel& kernel = kernelOf(p.func != nullptr ? static_cast<void*>(p.func) : p.kern, nullptr);
    return {&kernel,
            {p.gridDimX, p.gridDimY, p.gridDimZ},
            {p.blockDimX, p.blockDimY, p.blockDimZ},
            readArguments(kernel, p.kernelParams, p.extra),
            node};
}

/// Returns whether all that it can write is known.
bool LaunchReader::addNode(CUgraphNode node, Launch& launch)
{
    CUgraphNodeType type{};
    if (driver().cuGraphNodeGetType(node, &type) != CUDA_SUCCESS)
        return false;
    if (CUDA_KERNEL_NODE_PARAMS kernel{}; type == CU_GRAPH_NODE_TYPE_KERNEL) {
        if (driver().cuGraphKernelNodeGetParams(node, &kernel) != CUDA_SUCCESS)
            return false;
        launch.calls.push_back(callOf(node, kernel));
    } else if (CUDA_MEMCPY3D copy{}; type == CU_GRAPH_NODE_TYPE_MEMCPY) {
        if (driver().cuGraphMemcpyNodeGetParams(node, &copy) != CUDA_SUCCESS)
            return false;
        if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY)
            launch.writtenArrays.push_back(copy.dstArray);
        else if (copy.dstMemoryType != CU_MEMORYTYPE_HOST)
            launch.writtenMemory.push_back(CopySide{copy.dstMemoryType, nullptr, copy.dstDevice, copy.dstXInBytes,
                                                    copy.dstY, copy.dstZ, copy.dstPitch, copy.dstHeight}
                                               .boxIn(0, {copy.WidthInBytes, copy.Height, copy.Depth}));
    } else if (CUDA_MEMSET_NODE_PARAMS memset{}; type == CU_GRAPH_NODE_TYPE_MEMSET) {
        if (driver().cuGraphMemsetNodeGetParams(node, &memset) != CUDA_SUCCESS)
            return false;
        launch.writtenMemory.push_back({memset.dst, memset.width * memset.elementSize, memset.height, 1, memset.pitch});
    } else if (CUgraph child = nullptr; type == CU_GRAPH_NODE_TYPE_GRAPH) {
        if (driver().cuGraphChildGraphNodeGetGraph(node, &child) != CUDA_SUCCESS)
            return false;
        addNodes(child, launch);
    }
    // The bodies of conditional nodes, which come after that one, cannot be asked for.
    return type <= CU_GRAPH_NODE_TYPE_MEM_FREE;
}

void LaunchReader::addNodes(CUgraph graph, Launch& launch)
{
    size_t count = 0;
    driver().cuGraphGetNodes(graph, nullptr, &count);
    std::vector<CUgraphNode> nodes(count);
    if (count > 0 && driver().cuGraphGetNodes(graph, nodes.data(), &count) != CUDA_SUCCESS)
        nodes.assign(1, nullptr);
    for (CUgraphNode node : nodes)
        launch.mayWriteAnything = !addNode(node, launch) || launch.mayWriteAnything;
}

void LaunchReader::learn(CUgraphExec graph, CUgraph source)
{
    Launch launch{.kernel = &m_graphKernel, .isGraph = true, .mayWriteAnything = !knowsArguments()};
    addNodes(source, launch);
    m_graphs[graph] = std::make_shared<Launch>(std::move(launch));
}

void LaunchReader::changeNode(CUgraphExec graph, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters)
{
    // Earlier launches may still be told of, as they were.
    const auto changed = std::make_shared<Launch>(*ofGraph(graph));
    changed->event.reset();
    const auto call = std::ranges::find(changed->calls, node, &KernelCall::node);
    if (parameters != nullptr && call != changed->calls.end())
        *call = callOf(node, *parameters);
    else
        changed->mayWriteAnything = true;
    m_graphs[graph] = changed;
}

} // namespace tb::agent
