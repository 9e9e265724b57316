#include "FuzzOwnFormats.h"

#include "base/NumberText.h"
#include "bench/CopyRun.h"
#include "capture/Capture.h"
#include "capture/RunComparison.h"
#include "cpu/CpuBackend.h"
#include "document/Texture.h"
#include "edits/Steps.h"
#include "io/Selection.h"
#include "io/SliceGrid.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Profile.h"
#include "recovery/Journal.h"
#include "recovery/Workspace.h"
#include "sampler/PointTable.h"
#include "tensor/Element.h"

#include <fstream>

namespace tb::test {
namespace {

void write(const Path& path, std::string_view contents)
{
    std::ofstream(path, std::ios::binary) << contents;
}

} // namespace

void fuzzTypedText(std::string_view input)
{
    if (const Result<Edit> edit = parseStep(std::string(input))) {
        if (const Result<std::string> text = stepText(*edit); text && !parseStep(*text))
            std::abort();
    }
    Notes notes;
    std::ignore = parsePointTable(kShapes[input.size() % kShapes.size()], input, {}, notes);
    std::ignore = splitNumbers(input, 1 + input.size() % 4);
    std::ignore = parseDimensions(input);
    std::ignore = parseDataFormat(input);
    std::ignore = parseChannelDesc(input);
    std::ignore = parseFlags(input);
    std::ignore = parseTransfer(input);
    std::ignore = parseSpacing(input);
    std::ignore = parseByteCount(input);
    std::ignore = parseNumber(input);
    std::ignore = parseSliceGrid(input);
    std::ignore = parseCrop(input);
    std::ignore = parseSliceRange(input);
}

void fuzzCapture(std::string_view input)
{
    // seeds.py puts the snapshots there that the seeds name.
    static const Path folder = "capture-folder";
    create_directories(folder / "arrays");
    write(folder / "capture.json", R"({"texelbench_capture": 1, "command": ["a"], "status": 0})");
    write(folder / "events-1-0.jsonl", input);
    if (const Result<Capture> capture = readCapture(folder)) {
        Progress progress;
        std::ignore = capture->summary();
        std::ignore = compareRuns(*capture, *capture, 0, progress);
    }
}

void fuzzStoredData(std::string_view input)
{
    static const Path run = "stored-folder";
    const Path folder = run / "a-1.journal";
    create_directories(folder);
    const std::string_view text = input.substr(0, input.find('\0'));
    write(folder / "journal.json", text);
    write(folder / "base", std::string(4 * kKiB, 'a'));
    write(folder / "0.changes", input.substr(std::min(text.size() + 1, input.size())));
    std::ignore = arrayDescriptionFromJson(text);
    std::ignore = readWorkspace(folder / "journal.json");
    if (const Result<CopyRun> saved = readCopyRun(folder / "journal.json"))
        std::ignore = copyRunToCsv(*saved);
    static const std::unique_ptr<Device> device = makeCpuDevice(h100Profile(), 16 * kMiB);
    Notes notes;
    Progress progress;
    for (const FoundJournal& journal : findJournals({run}, notes))
        std::ignore = replayJournal(journal, *device, progress);
}

} // namespace tb::test
