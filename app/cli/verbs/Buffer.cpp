#include "app/cli/ArrayOptions.h"
#include "app/cli/LoadAndSave.h"
#include "base/NumberText.h"
#include "export/Export.h"
#include "import/Buffers.h"
#include "model/DescriptorText.h"

namespace tb::cli {
namespace {

Result<Texture> makeMemoryObject(Invocation& invocation, Device& device)
{
    const Arguments& arguments = invocation.arguments();
    const bool hasData = namesInput(arguments);
    MemoryFlags flags = hasData ? memflag::kCopyHostPointer : 0;
    TB_TRY(arguments.read("--memory-flags", flags, parseMemoryFlags));
    if (hasData) {
        const ImportRequest input = TB_TRY(readInputOptions(arguments));
        const ImportPlan plan = TB_TRY(planInput(invocation, input));
        return createFromData(TB_TRY(loadInput(invocation, plan)), arguments.has("--image"), flags, device);
    }
    // As --sub-buffer does, the size takes K, M and G.
    Arguments spelledOut = arguments;
    if (const Result<size_t> count = parseByteCount(arguments.text("--size")))
        spelledOut.add("--size", {std::to_string(*count)});
    ImportRequest given;
    TB_TRY(readDescriptorOptions(spelledOut, given));
    if (given.size.size() != 1 || arguments.has("--image"))
        return fail(ErrorKind::BadArgument, "Give an input, or a buffer's elements with --size N.");
    return createBufferBySize(given.size[0], given.format.value_or(Format(Encoding::U8, 1)), flags, device);
}

Result<Texture> makeSubBuffer(const Arguments& arguments, const Texture& parent, Device& device)
{
    const std::vector<std::string> numbers = TB_TRY(splitNumbers(arguments.text("--sub-buffer"), 2));
    if (numbers.size() != 2)
        return fail(ErrorKind::BadArgument, "--sub-buffer takes OFFSET,SIZE in bytes.");
    const size_t offset = TB_TRY(parseByteCount(numbers[0]));
    const size_t bytes = TB_TRY(parseByteCount(numbers[1]));
    MemoryFlags flags = 0;
    TB_TRY(arguments.read("--sub-buffer-flags", flags, parseMemoryFlags));
    const Descriptor descriptor = TB_TRY(describeBuffer(parent.descriptor().format, bytes, flags));
    return device.createSubBuffer(parent.array, offset, descriptor).map([&](const ArrayPtr& array) {
        return Texture{array, parent.tags};
    });
}

Result<Answer> runBuffer(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    Device& device = *TB_TRY(invocation.deviceOr("opencl:0"));
    if (device.info().backend != "opencl")
        return fail(ErrorKind::BadArgument, "Buffers and their flags are OpenCL's. Use --device opencl:N.");
    Texture texture = TB_TRY(makeMemoryObject(invocation, device));
    if (arguments.has("--sub-buffer"))
        texture = TB_TRY(makeSubBuffer(arguments, texture, device));

    const MemoryObject object = *TB_TRY(device.inspect(*texture.array));
    Report& report = invocation.report();
    report.notes(object.remarks);
    report.json()["memory"] = {{"type", object.type},
                               {"size", object.size},
                               {"offset", object.offset},
                               {"flags", object.flags},
                               {"flag_names", memoryFlagsText(object.flags)},
                               {"reference_count", object.referenceCount},
                               {"context", fmt::format("{:#x}", object.context)},
                               {"is_sub_buffer", object.parent != 0},
                               {"image_format", object.imageFormat}};
    for (const auto& [name, value] : memoryObjectFields(object))
        report.line("{:<12} {}", toLower(name), value);
    if (arguments.has("--read-directly")) {
        const HostBuffer bytes = TB_TRY(HostBuffer::allocate(arrayBytes(texture.descriptor())));
        TB_TRY(device.readBack(wholeLevel(*texture.array), bytes.bytes(), {CopyPath::Pageable}));
        report.line("The host read {} directly.", formatBytes(bytes.size()));
    }
    if (arguments.has("--output")) {
        const ExportRequest output = TB_TRY(readOutputOptions(arguments));
        TB_TRY(saveOutput(invocation, output, texture));
    }
    return Answer::Yes;
}

} // namespace

Verb bufferVerb()
{
    return {"buffer", "Make an OpenCL buffer or image, from an input or by --size, and inspect it",
            "texelbench-cli buffer --size 4096 --memory-flags read-only,host-no-access --sub-buffer 1024,512",
            Options{{"--memory-flags", "FLAGS",
                     "cl_mem_flags, as in read-only,host-no-access. With an input, copy-host-ptr by default"},
                    {"--image", "", "Make an image of the input's shape, instead of a buffer of its texels"},
                    {"--sub-buffer", "OFFSET,SIZE", "Go on with a sub-buffer of these bytes"},
                    {"--sub-buffer-flags", "FLAGS", "Its flags; by default it inherits them"},
                    {"--read-directly", "", "Read it as a program would, which the host access flags may forbid"}} +
                inputOptions() + outputOptions(),
            runBuffer};
}

} // namespace tb::cli
