#include "app/cli/ArrayOptions.h"
#include "app/cli/ArrayReport.h"
#include "app/cli/Each.h"
#include "app/cli/LoadAndSave.h"
#include "export/Export.h"
#include "export/TensorExport.h"

namespace tb::cli {
namespace {

Result<void> convertTensors(Invocation& invocation, const TensorInput& tensors, const ImportRequest& input,
                            const ExportRequest& output)
{
    const bool keepsArchive = input.reading.entry.empty() && !input.reading.slice.picksPart() &&
                              tensors.file.entries.size() > 1 &&
                              TB_TRY(encoderFor(output.path))->name == tensors.file.kind;
    if (tensors.hasSeveral() || keepsArchive)
        return saveEntries(invocation, output, tensors, tensors.file);
    if (input.reading.entry.empty())
        noteSkipped(invocation.report(), tensors);
    if (const TensorEntry& entry = tensors.file.entries[tensors.chosen.front()]; entry.info.tensor.count() == 0)
        return saveEntries(invocation, output, tensors, {{entry}, tensors.file.kind});
    const TaggedSlice whole = TB_TRY(openChosen(invocation, tensors, input));
    return saveTensor(invocation, output, TB_TRY(pickedPart(whole, input.reading.slice)));
}

Result<Answer> convertOne(Invocation& invocation)
{
    const ImportRequest input = TB_TRY(readInputOptions(invocation.arguments()));
    ExportRequest output = TB_TRY(readOutputOptions(invocation.arguments()));
    if (const std::optional<TensorInput> tensors = TB_TRY(listInputTensors(input));
        tensors && TB_TRY(savesTensors(*tensors, input, output)))
        return convertTensors(invocation, *tensors, input, output).map([] { return Answer::Yes; });
    const ImportPlan loading = TB_TRY(planInput(invocation, input));
    // --yaw turns the panorama that is read or, where none is, the one that is written.
    if (!isProjection(loading.layout) && input.yawDegrees != 0) {
        if (!isProjection(output.layout))
            return fail(ErrorKind::BadArgument,
                        "--yaw turns a panorama, and none is read into a cube or written from one.");
        output.yawDegrees = input.yawDegrees;
    }
    const ExportPlan saving = TB_TRY(planExport(loading.descriptor, loading.tags, output));
    TB_TRY(checkLosses(saving));
    TB_TRY(checkDestinations(saving));

    const Texture texture = TB_TRY(loadInput(invocation, loading));
    TB_TRY(saveOutput(invocation, output, texture));
    return Answer::Yes;
}

Result<Answer> runConvert(Invocation& invocation)
{
    return invocation.arguments().has("--each") ? runForEach(invocation, convertOne) : convertOne(invocation);
}

} // namespace

Verb convertVerb()
{
    return {"convert", "Load, upload, process on the device, read back and save",
            "texelbench-cli convert sky.hdr --shape cubemap --format f16x4 -o sky.exr --out-layout faces",
            inputOptions() + outputOptions() + eachOption(), runConvert};
}

} // namespace tb::cli
