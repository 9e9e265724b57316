#include "codegen/CopyParts.h"
#include "codegen/ProgramPlan.h"
#include "codegen/RuntimeNames.h"

namespace tb {
namespace {

constexpr std::string_view kCuPyDeviceMemory = R"(def on_device(pitch):
    memory = cupy.cuda.alloc(pitch * ROWS * IMAGES)
    return Memory(memory, memory.ptr, pitch, ROWS, False)


)";

constexpr std::string_view kCuPyRing =
    R"(# A piece is what passes through one pinned chunk: whole images, or a band of rows.
most_rows = max((4 << 20) // ROW_BYTES, 1)
most_images = max(most_rows // ROWS, 1)
pieces = [Box(0, y, z, ROW_BYTES, min(most_rows, ROWS - y), min(most_images, IMAGES - z))
          for z in range(0, IMAGES, most_images) for y in range(0, ROWS, most_rows)]
ring = [(pinned(most_rows * ROW_BYTES), cupy.cuda.Event(disable_timing=True)) for _ in range(4)]
pool = ThreadPoolExecutor(4)


def bytes_of(data, piece):
    return data[(piece.z * ROWS + piece.y) * ROW_BYTES:][:ROW_BYTES * piece.rows * piece.images]


def copy_on_threads(to, data):
    """One core cannot keep up with the link."""
    size = min(len(to), len(data))
    list(pool.map(np.copyto, np.array_split(to[:size], 4), np.array_split(data[:size], 4)))


)";

constexpr std::string_view kCuPyStagedUpload = R"(for k, piece in enumerate(pieces):
    chunk, moved = ring[k % 4]
    moved.synchronize()
    copy_on_threads(chunk, bytes_of(source.owner, piece))
    copy(target, on_host(chunk, piece.rows), piece._replace(y=0, z=0), stream, target_box=piece)
    moved.record(stream)
stream.synchronize())";

constexpr std::string_view kCuPyStagedReadBack =
    R"(for k in range(len(pieces) + 4):  # Each chunk is emptied just before it is used again, and once more at the end.
    chunk, moved = ring[k % 4]
    moved.synchronize()
    if k >= 4:
        copy_on_threads(bytes_of(target.owner, pieces[k - 4]), chunk)
    if k < len(pieces):
        copy(on_host(chunk, pieces[k].rows), source, pieces[k], stream, target_box=pieces[k]._replace(y=0, z=0))
        moved.record(stream))";

constexpr std::string_view kCuPyMemset = R"(rows = cupy.ndarray((IMAGES, ROWS, target.pitch), np.uint8, target.owner)
with stream:  # CuPy has no memset with a pitch, so a kernel sets the bytes.
    rows[:, box.y:box.y + box.rows, box.x:box.x + box.width].fill(0x5a)
stream.synchronize())";

std::string cupyCopyHelpers(const CopyProgramPlan& plan)
{
    const auto isOnDevice = [](MemoryKind kind) { return kind == MemoryKind::Linear || kind == MemoryKind::Pitched; };
    std::string text(isOnDevice(plan.task.source) || isOnDevice(plan.task.target) ? kCuPyDeviceMemory : "");
    if (!plan.hasArray())
        return text;
    const Descriptor& d = plan.task.descriptor;
    const ChannelDescription channels = channelDescriptionOf(d.format.asIntegers());
    return text + fmt::format("def new_array():\n"
                              "    channels = texture.ChannelFormatDescriptor({}, runtime.cudaChannelFormatKind{})\n"
                              "    array = texture.CUDAarray(channels, {}, {}, {}, flags={:#x})\n"
                              "    return Memory(array, array.ptr, None, None, False)\n\n\n",
                              channels.bits, channels.kind, d.width, d.height, d.depth, d.flags);
}

std::string cupyCopyEnd(std::string_view name, MemoryKind kind)
{
    constexpr std::array kMade{
        "on_host(np.empty(BYTES, np.uint8))",
        "on_host(pinned(BYTES))",
        "on_host(pinned(BYTES, 4))  # cudaHostAllocWriteCombined. The host reads it very slowly.",
        "on_host(np.empty(BYTES, np.uint8))",
        "on_device(ROW_BYTES)",
        "on_device((ROW_BYTES + 511) // 512 * 512)  # CuPy has no cudaMallocPitch.",
        "new_array()"};
    const std::string made = fmt::format("{} = {}\n", name, kMade[static_cast<size_t>(kind)]);
    return kind != MemoryKind::Registered
               ? made
               : fmt::format("{}runtime.hostRegister({}.address, BYTES, 0)  # Slow: do it once, and keep the memory.\n",
                             made, name);
}

std::string cupyCopySource(const CopyProgramPlan& plan)
{
    if (plan.task.way == CopyWay::Memset)
        return {};
    const std::string made = cupyCopyEnd("source", plan.task.source) + "copy(source, on_host(texels))\n";
    return plan.hasPeer() ? "with peer:\n" + indentLines(made) : made;
}

std::string cupyTimedCopy(const CopyProgramPlan& plan)
{
    const CopyTask& task = plan.task;
    const std::string wait =
        "\nruntime.deviceSynchronize()  # The blocking calls can return before the data has arrived.";
    if (task.way == CopyWay::Staged)
        return std::string(isOnHost(task.source) ? kCuPyStagedUpload : kCuPyStagedReadBack);
    if (task.way == CopyWay::Memset)
        return std::string(plan.isWhole() && task.target == MemoryKind::Linear
                               ? "runtime.memsetAsync(target.address, 0x5a, BYTES, stream.ptr)\nstream.synchronize()"
                               : kCuPyMemset);
    if (plan.hasPeer())
        return "with peer:\n    copy(between, source)\ncopy(target, between)" + wait;
    return fmt::format("copy(target, source, box{}{}){}", task.asynchronous ? ", stream" : "",
                       task.infersDirection ? ", kind=runtime.memcpyDefault" : "",
                       task.asynchronous ? "\nstream.synchronize()" : wait);
}

std::string whatCuPyLacks(const CopyProgramPlan& plan)
{
    const Format format = plan.task.descriptor.format;
    if (plan.task.regions.size() > 1)
        return "mipmapped arrays";
    if (plan.parts.size() > 1)
        return "formats with several planes";
    if (plan.hasArray() && (!format.isPlain() || format.encoding() == Encoding::Unorm1010102))
        return "arrays of block or packed formats";
    if (plan.task.scheduling != Scheduling::Automatic)
        return "scheduling flags";
    return plan.task.way == CopyWay::Peer ? "copies between the arrays of two GPUs" : "";
}

} // namespace

Result<std::string> cupyCopyProgram(const CopyProgramPlan& plan)
{
    const CopyTask& task = plan.task;
    if (const std::string lacking = whatCuPyLacks(plan); !lacking.empty())
        return fail(ErrorKind::BadArgument, "CuPy has no {}. Use the runtime or the driver API.", lacking);
    const CopyPart& part = plan.parts.front();
    const Region& box = part.bytes;
    const auto unregister = [](const char* name, MemoryKind kind) {
        return kind == MemoryKind::Registered ? fmt::format("runtime.hostUnregister({}.address)\n", name) : "";
    };
    return fillTemplate(
#include "CopyPyTemplate.inc"
        , {{"heading", plan.heading("#")},
           {"size", fmt::format("{}, {}, {}", part.rowBytes, part.rows, part.size.depth)},
           {"texelBytes", std::to_string(task.descriptor.format.plane(0).bytes)},
           {"helpers", cupyCopyHelpers(plan)},
           {"start", plan.hasPeer() ? "if runtime.getDeviceCount() < 2:\n"
                                      "    print(\"There is one GPU only, so both ends are on it.\")\n"
                                      "peer = cupy.cuda.Device(min(runtime.getDeviceCount() - 1, 1))\n"
                                      "between = on_host(np.empty(BYTES, np.uint8))\n"
                                    : ""},
           {"source", cupyCopySource(plan)},
           {"target", cupyCopyEnd("target", task.target)},
           {"box", plan.isWhole()
                       ? "WHOLE"
                       : fmt::format("Box({}, {}, 0, {}, {}, IMAGES)", box.x, box.y, box.size.width, box.size.height)},
           {"prepare", std::string(task.way == CopyWay::Staged ? kCuPyRing : "")},
           {"copy", indentLines(cupyTimedCopy(plan))},
           {"expected", task.way == CopyWay::Memset ? "0x5a" : "texels.reshape(expected.shape)[inside]"},
           {"cleanUp", unregister("source", task.source) + unregister("target", task.target)}});
}

} // namespace tb
