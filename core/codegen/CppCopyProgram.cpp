#include "codegen/CopyCalls.h"
#include "codegen/ProgramPlan.h"
#include "codegen/RuntimeNames.h"
#include "codegen/Statements.h"

namespace tb {
namespace {

constexpr std::string_view kStagingHelpers =
    R"(// What passes through one pinned chunk: whole images, or a band of rows.
struct Piece {
    size_t part, y, z, rows, images, offset, bytes;
};

std::vector<Piece> cutIntoPieces()
{
    std::vector<Piece> pieces;
    for (size_t i = 0; i < partCount; ++i) {
        const Part& p = parts[i];
        const size_t mostRows = chunkBytes / p.rowBytes, mostImages = std::max<size_t>(mostRows / p.rows, 1);
        for (size_t z = 0; z < p.images; z += mostImages) {
            for (size_t y = 0; y < p.rows; y += mostRows) {
                const size_t rows = std::min(mostRows, p.rows - y), images = std::min(mostImages, p.images - z);
                pieces.push_back({i, y, z, rows, images, p.offset + (z * p.rows + y) * p.rowBytes,
                                  p.rowBytes * rows * images});
            }
        }
    }
    return pieces;
}

// One core cannot keep up with the link.
void copyOnAllCores(unsigned char* to, const unsigned char* from, size_t size)
{
    constexpr size_t share = 128 << 10;
#pragma omp parallel for if (size > share)
    for (size_t start = 0; start < size; start += share)
        std::memcpy(to + start, from + start, size - start < share ? size - start : share);
}

)";

std::string boxLiteral(const Region& box)
{
    return fmt::format(", {{{}, {}, {}, {}}}", box.x, box.y, box.size.width, box.size.height);
}

class CppCopyWriter {
public:
    CppCopyWriter(const CopyProgramPlan& plan, bool isDriver)
        : m_plan(plan), m_task(plan.task), m_calls(plan, isDriver), m_source{"source", plan.task.source},
          m_target{"target", plan.task.target}
    {
    }

    std::string program() const
    {
        return fillTemplate(
#include "CopyTemplate.inc"
            , {{"heading", m_plan.heading("//")},
               {"build", m_calls.pick("", " -lcuda") + (isStaged() ? " -Xcompiler -fopenmp" : "")},
               {"header", m_calls.pick("cuda_runtime.h", "cuda.h")},
               {"check", m_calls.pick(kRuntimeCheck, kDriverCheck)},
               {"parts", partsTable()},
               {"helpers", std::string(isStaged() ? kStagingHelpers : "")},
               {"start", indentLines(start() + describeArray())},
               {"source", indentLines(makeSource())},
               {"target", indentLines(m_calls.allocate(m_target) + fill(m_target, "back.data()"))},
               {"prepare", indentLines(prepare())},
               {"copy", indentLines(timedCopy(), 2)},
               {"readBack", indentLines(readBack())},
               {"expect", indentLines(expect())},
               {"cleanUp", indentLines(cleanUp())}});
    }

private:
    bool isStaged() const { return m_task.way == CopyWay::Staged; }
    bool isMemset() const { return m_task.way == CopyWay::Memset; }
    bool usesStream() const
    {
        return isStaged() || isMemset() || (m_task.way == CopyWay::Direct && m_task.asynchronous);
    }
    std::string waitForDevice() const { return m_calls.call("cudaDeviceSynchronize()", "cuCtxSynchronize()"); }
    /// Runs `statements` on the source's GPU.
    std::string onSourceDevice(const std::string& statements) const
    {
        return m_plan.hasPeer() ? m_calls.call("cudaSetDevice(peer)", "cuCtxSetCurrent(peerContext)") + statements +
                                      m_calls.call("cudaSetDevice(0)", "cuCtxSetCurrent(context)")
                                : statements;
    }

    std::string partsTable() const
    {
        const bool countsTexels = !m_calls.isDriver() && m_plan.hasArray();
        const bool hasBox = !m_plan.isWhole();
        std::string text = fmt::format(
            "{}// One for each {} that is copied. Packed memory holds them one after another.\nstruct Part {{\n"
            "    size_t offset, rowBytes, rows, images; // {}Images are slices, layers or faces.\n{}{}{}}};\n"
            "const Part parts[] = {{\n",
            hasBox ? "struct Box {\n    size_t x, y, width, height;\n};\n\n" : "",
            m_task.descriptor.format.isYuv() ? "plane" : "mip level",
            m_task.descriptor.format.isBlockCompressed() ? "Rows are of 4x4 blocks. " : "",
            countsTexels ? "    size_t width, height; // In texels.\n" : "",
            hasBox ? "    Box box; // What is copied of each image, in bytes and rows.\n" : "",
            hasBox && countsTexels ? "    Box texels; // The same in texels.\n" : "");
        for (const CopyPart& p : m_plan.parts)
            text += fmt::format("    {{{}, {}, {}, {}{}{}{}}},\n", p.offset, p.rowBytes, p.rows, p.size.depth,
                                countsTexels ? fmt::format(", {}, {}", p.size.width, p.size.height) : "",
                                hasBox ? boxLiteral(p.bytes) : "", hasBox && countsTexels ? boxLiteral(p.texels) : "");
        text += fmt::format("}};\nconstexpr size_t partCount = {}, bytes = {}, copiedBytes = {};\n",
                            m_plan.parts.size(), m_plan.bytes, m_plan.copiedBytes);
        if (isStaged())
            text += fmt::format("constexpr size_t chunkCount = 4, chunkBytes = {};\n",
                                std::max(size_t{4} << 20, m_plan.parts.front().rowBytes));
        return text;
    }

    std::string start() const
    {
        constexpr std::array kRuntimeFlags{"", "Spin", "Yield", "BlockingSync"};
        constexpr std::array kDriverFlags{"", "SPIN", "YIELD", "BLOCKING_SYNC"};
        const auto scheduling = static_cast<size_t>(m_task.scheduling);
        std::string text =
            m_calls.pick("CHECK(cudaSetDevice(0));\n", "CUdevice device = 0;\nCUcontext context = nullptr;\n"
                                                       "CHECK(cuInit(0));\nCHECK(cuDeviceGet(&device, 0));\n");
        if (m_task.scheduling != Scheduling::Automatic)
            text += m_calls.call(
                fmt::format("cudaSetDeviceFlags(cudaDeviceSchedule{})", kRuntimeFlags[scheduling]),
                fmt::format("cuDevicePrimaryCtxSetFlags(device, CU_CTX_SCHED_{})", kDriverFlags[scheduling]));
        text += m_calls.pick("", "CHECK(cuDevicePrimaryCtxRetain(&context, device));\n"
                                 "CHECK(cuCtxSetCurrent(context));\n");
        return m_plan.hasPeer() ? text + findPeer() : text;
    }

    std::string findPeer() const
    {
        std::string text = "int gpus = 0;\n" + m_calls.call("cudaGetDeviceCount(&gpus)", "cuDeviceGetCount(&gpus)") +
                           "if (gpus < 2)\n    std::puts(\"There is one GPU only, so both ends are on it.\");\n" +
                           m_calls.pick("const int peer = gpus > 1 ? 1 : 0;\n",
                                        "CUdevice peer = 0;\nCUcontext peerContext = nullptr;\n"
                                        "CHECK(cuDeviceGet(&peer, gpus > 1 ? 1 : 0));\n"
                                        "CHECK(cuDevicePrimaryCtxRetain(&peerContext, peer));\n");
        if (m_task.way == CopyWay::Peer)
            text += "int canAccess = 0;\n" +
                    m_calls.call("cudaDeviceCanAccessPeer(&canAccess, 0, peer)",
                                 "cuDeviceCanAccessPeer(&canAccess, device, peer)") +
                    "if (canAccess) { // Without access, the driver goes through the host.\n    " +
                    m_calls.call("cudaDeviceEnablePeerAccess(peer, 0)", "cuCtxEnablePeerAccess(peerContext, 0)") +
                    "}\n";
        return text;
    }

    std::string describeArray() const
    {
        const Descriptor& d = m_task.descriptor;
        if (!m_plan.hasArray())
            return {};
        if (d.format.row().driverName == "YUY2")
            return fmt::format("// Driver 580 overruns YUY2 arrays when it copies them, so each pair of texels is "
                               "four plain bytes here.\nconst CUDA_ARRAY3D_DESCRIPTOR descriptor = {{{}, {}, {}, "
                               "CU_AD_FORMAT_UNSIGNED_INT8, 4, {}}};\n",
                               d.width / 2, d.height, d.depth, driverFlagsText(d.flags & flag::kLayered));
        if (m_calls.isDriver())
            return fmt::format("const CUDA_ARRAY3D_DESCRIPTOR descriptor = {{{}, {}, {}, CU_AD_FORMAT_{}, {}, {}}};\n",
                               d.width, d.height, d.depth, d.format.row().driverName, d.format.channels(),
                               driverFlagsText(d.flags));
        const ChannelDescription channels = channelDescriptionOf(d.format);
        return fmt::format("const cudaChannelFormatDesc channels = {{{}, cudaChannelFormatKind{}}};\n"
                           "const cudaExtent extent = make_cudaExtent({}, {}, {});\nconst unsigned flags = {};\n",
                           channels.bits, channels.kind, d.width, d.height, d.depth, runtimeFlagsText(d));
    }

    std::string fill(const CopyCalls::Variable& memory, const std::string& host) const
    {
        return isOnHost(memory.kind) ? fmt::format("std::memcpy({}, {}, bytes);\n", memory.name, host)
                                     : m_calls.copy(memory, {host}, false, {}) + waitForDevice();
    }

    std::string makeSource() const
    {
        return isMemset() ? ""
                          : "// The source.\n" +
                                onSourceDevice(m_calls.allocate(m_source) + fill(m_source, "texels.data()")) + "\n";
    }

    std::string prepare() const
    {
        if (m_task.way == CopyWay::PeerViaHost)
            return "std::vector<unsigned char> between(bytes);\n\n";
        if (!usesStream())
            return {};
        std::string text = m_calls.pick("cudaStream_t", "CUstream") + " stream = nullptr;\n" +
                           m_calls.call("cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)",
                                        "cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING)");
        if (isStaged())
            text += fmt::format("const std::vector<Piece> pieces = cutIntoPieces();\nunsigned char* ring = nullptr;\n"
                                "CHECK({}(reinterpret_cast<void**>(&ring), chunkCount * chunkBytes, 0));\n"
                                "{} moved[chunkCount] = {{}}; // Reached when the GPU is done with that chunk.\n"
                                "for (auto& event : moved) {{\n    {}}}\n",
                                m_calls.pick("cudaHostAlloc", "cuMemHostAlloc"), m_calls.pick("cudaEvent_t", "CUevent"),
                                m_calls.call("cudaEventCreateWithFlags(&event, cudaEventDisableTiming)",
                                             "cuEventCreate(&event, CU_EVENT_DISABLE_TIMING)"));
        return text + "\n";
    }

    /// The statements that move `piece` between `chunk` and the device.
    std::string movePiece(bool isUpload) const
    {
        const size_t side = m_calls.isDriver() ? 1 : m_task.descriptor.format.blockSide();
        const std::string y = side > 1 ? fmt::format("piece.y * {}", side) : "piece.y";
        const std::string height =
            side > 1 ? fmt::format("std::min(piece.rows * {}, p.height - {})", side, y) : "piece.rows";
        CopyCalls::Side device = m_calls.sideOf(isUpload ? m_target : m_source, false);
        if (device.kind == MemoryKind::Array)
            device.corner = {"0", y, "piece.z"};
        else
            device.handle += " + piece.y * " + device.pitch;
        const CopyCalls::Side chunk{MemoryKind::Pinned, "chunk", "p.rowBytes", "piece.rows"};
        return "const size_t i = piece.part;\nconst Part& p = parts[i];\n" +
               m_calls.copyBox(isUpload ? device : chunk, isUpload ? chunk : device,
                               {"p.rowBytes", "piece.rows", "piece.images", "p.width", height}, {.isOnStream = true}) +
               fmt::format("CHECK({}(moved[k % chunkCount], stream));\n",
                           m_calls.pick("cudaEventRecord", "cuEventRecord"));
    }

    std::string stagedCopy() const
    {
        const std::string chunk = fmt::format(
            "unsigned char* chunk = ring + k % chunkCount * chunkBytes;\nCHECK({}(moved[k % chunkCount]));\n",
            m_calls.pick("cudaEventSynchronize", "cuEventSynchronize"));
        if (isOnHost(m_task.source))
            return fmt::format("for (size_t k = 0; k < pieces.size(); ++k) {{\n{}}}\n",
                               indentLines(chunk +
                                           "const Piece& piece = pieces[k];\n"
                                           "copyOnAllCores(chunk, source + piece.offset, piece.bytes);\n" +
                                           movePiece(true)));
        return fmt::format("// Each chunk is emptied just before it is used again, and once more at the end.\n"
                           "for (size_t k = 0; k < pieces.size() + chunkCount; ++k) {{\n{}}}\n",
                           indentLines(chunk +
                                       "if (k >= chunkCount)\n"
                                       "    copyOnAllCores(target + pieces[k - chunkCount].offset, chunk, "
                                       "pieces[k - chunkCount].bytes);\n"
                                       "if (k >= pieces.size())\n    continue;\nconst Piece& piece = pieces[k];\n" +
                                       movePiece(false)));
    }

    std::string timedCopy() const
    {
        const std::string wait =
            usesStream() ? m_calls.call("cudaStreamSynchronize(stream)", "cuStreamSynchronize(stream)")
                         : (isOnHost(m_task.target)
                                ? ""
                                : "// The blocking calls can return before the data has arrived.\n" + waitForDevice());
        const CopyCalls::Variable between{"between.data()"};
        switch (m_task.way) {
        case CopyWay::Memset: return m_calls.set(m_target, !m_plan.isWhole()) + wait;
        case CopyWay::Staged: return stagedCopy() + wait;
        case CopyWay::Peer: return m_calls.copy(m_target, m_source, false, {.isPeerToPeer = true}) + wait;
        case CopyWay::PeerViaHost:
            return onSourceDevice(m_calls.copy(between, m_source, false, {})) +
                   m_calls.copy(m_target, between, false, {}) + wait;
        default:
            return m_calls.copy(m_target, m_source, !m_plan.isWhole(), {m_task.asynchronous, m_task.infersDirection}) +
                   wait;
        }
    }

    std::string readBack() const
    {
        return isOnHost(m_task.target) ? "std::memcpy(back.data(), target, bytes);\n"
                                       : m_calls.copy({"back.data()"}, m_target, false, {});
    }

    /// Turns `texels` into what the target must hold.
    std::string expect() const
    {
        std::string text = isMemset() ? "texels.assign(bytes, 0x5a);\n" : "";
        if (!m_plan.isWhole())
            text += "// Around the box, the zeros must have stayed.\n"
                    "for (const Part& p : parts) {\n"
                    "    for (size_t n = 0; n < p.rowBytes * p.rows * p.images; ++n) {\n"
                    "        const size_t x = n % p.rowBytes, y = n / p.rowBytes % p.rows;\n"
                    "        if (x < p.box.x || x >= p.box.x + p.box.width || y < p.box.y || "
                    "y >= p.box.y + p.box.height)\n"
                    "            texels[p.offset + n] = 0;\n    }\n}\n";
        return text;
    }

    std::string cleanUp() const
    {
        std::string text = usesStream() ? m_calls.call("cudaStreamDestroy(stream)", "cuStreamDestroy(stream)") : "";
        if (isStaged())
            text += "for (auto event : moved) {\n    " +
                    m_calls.call("cudaEventDestroy(event)", "cuEventDestroy(event)") + "}\n" +
                    m_calls.release({"ring", MemoryKind::Pinned});
        text += (isMemset() ? "" : onSourceDevice(m_calls.release(m_source))) + m_calls.release(m_target);
        text += m_calls.pick("", m_plan.hasPeer() ? "CHECK(cuDevicePrimaryCtxRelease(peer));\n" : "");
        return text + m_calls.pick("", "CHECK(cuDevicePrimaryCtxRelease(device));\n");
    }

    const CopyProgramPlan& m_plan;
    const CopyTask& m_task;
    CopyCalls m_calls;
    CopyCalls::Variable m_source;
    CopyCalls::Variable m_target;
};

} // namespace

std::string cppCopyProgram(const CopyProgramPlan& plan, bool isDriver)
{
    return CppCopyWriter(plan, isDriver).program();
}

} // namespace tb
