#include "capture/ShownRecords.h"

#include "capture/Hash.h"
#include "io/ArrayDescription.h"
#include "io/TensorEncoding.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"
#include "model/HostImage.h"

namespace tb {
namespace {

double numberOrNan(const CaptureRecord& value)
{
    return value.is_null() ? NAN : value.get<double>();
}

Result<void> writeShownArray(const Tensor& levels, const Descriptor& descriptor, OutputFile& file)
{
    const HostImage image = TB_TRY(HostImage::allocate(descriptor));
    TB_TRY(levels.read(0, {image.level(0).data(), arrayBytes(descriptor)}));
    const auto read = [&](const Region& region, MutableBytes packed) {
        image.read(region, packed);
        return Result<void>();
    };
    return ktx2Encoder().encode(file, {descriptor, guessedTags(descriptor.format), read});
}

} // namespace

CaptureRecord figuresRecord(size_t resource, const std::string& title, const StepStatistics& figures)
{
    return {{"type", "figures"},    {"resource", resource},  {"title", title},
            {"step", figures.step}, {"min", figures.lowest}, {"max", figures.highest},
            {"mean", figures.mean}, {"nans", figures.nans},  {"infinities", figures.infinities}};
}

CaptureRecord shownRecord(const Shown& shown, const std::string& file)
{
    const ShowSettings& settings = shown.settings;
    CaptureRecord record = figuresRecord(shown.resource, shown.title, shown.figures);
    record.update({{"type", "show"},
                   {"name", shown.name},
                   {"pid", shown.process},
                   {"time", shown.time},
                   {"begins_run", shown.beginsRun},
                   {"summary", shown.summary}});
    for (const auto& [key, text] : {std::pair("file", &file),
                                    {"skipped", &shown.skipped},
                                    {"axes", &settings.axes},
                                    {"content", &settings.content},
                                    {"colormap", &settings.colorMap},
                                    {"scale", &settings.scale}}) {
        if (!text->empty())
            record[key] = *text;
    }
    if (shown.isEmpty)
        record["empty"] = true;
    if (settings.range)
        record["range"] = {settings.range->black, settings.range->white};
    if (settings.exposure)
        record["exposure"] = *settings.exposure;
    return record;
}

Shown shownOfRecord(const CaptureRecord& record)
{
    Shown shown;
    shown.title = printable(record.at("title").get<std::string>());
    shown.resource = record.at("resource");
    shown.figures = {
        record.at("step"), numberOrNan(record.at("min")), numberOrNan(record.at("max")), numberOrNan(record.at("mean")),
        record.at("nans"), record.at("infinities")};
    if (record.at("type") != "show")
        return shown;
    shown.name = record.at("name");
    shown.process = record.at("pid");
    shown.time = record.at("time");
    shown.beginsRun = record.value("begins_run", false);
    shown.summary = record.at("summary");
    shown.isEmpty = record.value("empty", false);
    shown.skipped = record.value("skipped", "");
    shown.settings = {record.value("axes", ""), record.value("content", ""), record.value("colormap", ""),
                      record.value("scale", "")};
    if (record.contains("range"))
        shown.settings.range = {record["range"].at(0), record["range"].at(1)};
    if (record.contains("exposure"))
        shown.settings.exposure = record["exposure"].get<double>();
    return shown;
}

Result<SnapshotFile> snapshotFileOf(const Shown& shown, Progress& progress)
{
    // So that a GPU is read once.
    const Tensor tensor = TB_TRY(shown.elements->inMemory(progress));
    const std::string description =
        shown.array ? arrayDescriptionToJson({*shown.array, guessedTags(shown.array->format)}) : summary(tensor.info());
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    const auto hash = [&](Bytes bytes) {
        XXH3_128bits_update(&state, bytes.data(), bytes.size());
        return Result<void>();
    };
    TB_TRY(hash(std::as_bytes(std::span(description))));
    TB_TRY(tensor.unedited() != nullptr && tensor.editedPages().empty() ? hash({tensor.unedited(), shown.bytes()})
                                                                        : writeElements(tensor, hash, progress));
    const std::string stem = hashText(XXH3_128bits_digest(&state));
    if (shown.array)
        return SnapshotFile{stem + ".ktx2", std::bind_front(writeShownArray, tensor, *shown.array)};

    const bool isInNumPy = npyEncoder().tensors.storedType(tensor.info().type) == tensor.info().type;
    const Encoder encoder = isInNumPy ? npyEncoder() : safetensorsEncoder();
    return SnapshotFile{stem + std::string(encoder.extensions.front()),
                        [tensor, encode = encoder.tensors.encode, &progress](OutputFile& file) {
                            return encode(file, fileOfTensor(tensor), progress);
                        }};
}

} // namespace tb
