#include "capture/BufferViews.h"

#include "base/Fields.h"
#include "capture/CaptureFolder.h"
#include "capture/SnapshotValues.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <QStandardPaths>

namespace tb {

namespace choices {

struct Choice {
    std::string buffer; ///< Its key.
    BufferLayout layout;
};

struct Choices {
    std::vector<Choice> all;
};

void listFields(Fields& field, Choice& choice)
{
    field.required("buffer", choice.buffer);
    field.required("layout", choice.layout);
}

void listFields(Fields& field, Choices& choices)
{
    field.version("texelbench_layouts", 1);
    field("choices", choices.all);
}

} // namespace choices

namespace {

std::string hashText(std::string_view text)
{
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Path rememberedChoicesOf(const std::string& programId)
{
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) /
           "texelbench/layouts" / (hashText(programId) + ".json");
}

Result<choices::Choices> readChoices(const Path& path)
{
    if (std::error_code ignored; !exists(path, ignored))
        return choices::Choices();
    return attempting(fmt::format("read {}", path.string()),
                      readTextFile(path, 16 * kMiB).and_then(fieldsFromJson<choices::Choices>));
}

Result<void> addChoice(OutputSet& files, const Path& path, const std::string& key,
                       const std::optional<BufferLayout>& layout)
{
    choices::Choices stored = TB_TRY(readChoices(path));
    std::erase_if(stored.all, [&](const choices::Choice& each) { return each.buffer == key; });
    if (layout)
        stored.all.push_back({key, *layout});
    return addPrivateFile(files, path, fieldsToJson(stored).dump(2) + "\n");
}

/// The view is named by what it says, so one that exists is right.
Result<Path> viewFile(const Path& folder, const BufferView& view)
{
    const std::string text = fieldsToJson(view).dump() + "\n";
    const Path path = folder / (hashText(text) + ".buffer");
    if (std::error_code ignored; file_size(path, ignored) == text.size())
        return path;
    OutputFile file = TB_TRY(OutputFile::create(path, IfExists::Replace));
    file.skipSync();
    TB_TRY(file.write(text));
    TB_TRY(file.commit());
    return path;
}

/// In a pool, the agent has counted the tensors that follow too.
size_t countNansAgain(const CapturedSnapshot& snapshot)
{
    const BufferLayout& layout = snapshot.bytes->layout;
    const ElementType scalar = scalarOf(layout.type);
    const Result<Tensor> tensor = openBuffer(*snapshot.bytes, layout);
    const Result<HostBuffer> elements = HostBuffer::allocate(layout.info().bytes());
    if (!tensor || !elements || !tensor->read(0, elements->bytes()))
        return 0;
    const size_t size = elementBytes(layout.type);
    forElementsWithin(layout, snapshot.unwritten, [&](size_t first, size_t count) {
        std::memset(elements->data() + first * size, 0, count * size);
    });
    size_t nans = 0;
    std::array<double, 1024> values{};
    for (size_t at = 0; at < elements->size(); at += values.size() * elementBytes(scalar)) {
        const size_t count = std::min(values.size(), (elements->size() - at) / elementBytes(scalar));
        loadDoubles(scalar, elements->data() + at, elementBytes(scalar), count, values.data());
        nans += std::ranges::count_if(std::span(values).first(count), [](double value) { return std::isnan(value); });
    }
    return nans;
}

void fitLayout(const CapturedBuffer& buffer, CapturedSnapshot& snapshot)
{
    BufferBytes& bytes = *snapshot.bytes;
    bytes.layout = buffer.layout();
    if (bytes.layout.end() > bytes.count) {
        const ElementType type = elementBytes(bytes.layout.type) <= bytes.count ? bytes.layout.type : ElementType::U8;
        bytes.layout = {type, {bytes.count / elementBytes(type)}, "w"};
    }
    constexpr std::array kCounted{ElementType::F16, ElementType::BF16, ElementType::F32, ElementType::F64};
    const auto* type = std::ranges::find(kCounted, scalarOf(bytes.layout.type));
    snapshot.nans = type != kCounted.end() ? bytes.nans[type - kCounted.begin()] : 0;
    if (snapshot.nans > 0 && (buffer.isInPool || buffer.chosen))
        snapshot.nans = countNansAgain(snapshot);
    const size_t zeros = std::min(bytes.zerosAtEnd, bytes.count);
    const size_t zeroElements = countElementsWithin(bytes.layout, {{bytes.count - zeros, zeros}});
    // A few zeros at the end are most likely results.
    snapshot.zerosAtEnd = zeroElements >= std::max<size_t>(bytes.layout.info().count() / 100, 16) ? zeroElements : 0;
}

void takeChoices(Capture& capture)
{
    const Result<choices::Choices> stored = readChoices(capture.folder / kCaptureLayoutsName);
    if (!stored)
        return capture.notes.push_back(stored.error().message() + " The buffers' layouts are guessed.");
    for (CapturedResource& resource : capture.resources) {
        for (const choices::Choice& choice : stored->all) {
            if (resource.buffer && choice.buffer == resource.buffer->key &&
                checkLayout(choice.layout, resource.buffer->bytes))
                resource.buffer->chosen = choice.layout;
        }
    }
}

} // namespace

void applyLayouts(Capture& capture)
{
    takeChoices(capture);
    std::optional<Error> failure;
    const auto fileOf = [&](const BufferView& view) {
        const Result<Path> file = viewFile(capture.folder / kCaptureArraysName, view);
        failure = file ? failure : file.error();
        return file.value_or(Path());
    };
    for (CaptureEvent& event : capture.events) {
        for (CapturedSnapshot& snapshot : event.snapshots) {
            if (snapshot.bytes)
                fitLayout(*capture.resources[snapshot.resource].buffer, snapshot);
            const std::optional<BufferLayout> layout =
                snapshot.bytes || !snapshot.unwritten.empty() ? layoutOfSnapshot(capture, snapshot) : std::nullopt;
            if (!layout)
                continue;
            snapshot.elements = layout->info().count();
            snapshot.unwrittenElements = countElementsWithin(*layout, snapshot.unwritten);
            BufferView view{(snapshot.bytes ? snapshot.bytes->file : snapshot.file).filename(), *layout};
            if (snapshot.unwrittenElements > 0) {
                view.unwritten = snapshot.unwritten;
                snapshot.unwrittenFile = fileOf({view.file, view.layout, view.unwritten, true});
            }
            if (snapshot.bytes)
                snapshot.file = fileOf(view);
            if (snapshot.file.empty())
                snapshot.file = snapshot.bytes->file;
        }
    }
    if (failure)
        capture.notes.push_back(fmt::format("Some buffers open as plain bytes, because their layouts cannot be written "
                                            "into the capture. {} Copy the folder to where you can write.",
                                            failure->cause));
}

Result<void> chooseLayout(const Capture& capture, size_t resource, const std::optional<BufferLayout>& layout)
{
    const std::string& key = capture.resources[resource].buffer->key;
    OutputSet files(IfExists::Replace);
    TB_TRY(addChoice(files, capture.folder / kCaptureLayoutsName, key, layout));
    if (std::error_code ignored; !capture.programId.empty()) {
        const Path remembered = rememberedChoicesOf(capture.programId);
        create_directories(remembered.parent_path(), ignored);
        TB_TRY(addChoice(files, remembered, key, layout));
    }
    return files.commit();
}

std::string programIdOf(const std::vector<std::string>& command, const Path& workingFolder)
{
    std::string names;
    for (const std::string& word : command) {
        // An interpreter's program is its script.
        if (std::error_code ignored; names.empty() || word.ends_with(".py"))
            names += (names.empty() && word.find('/') == word.npos
                          ? word
                          : weakly_canonical(absolute(workingFolder / word, ignored), ignored).string()) +
                     '\n';
    }
    return hashText(names);
}

void inheritLayouts(const std::string& programId, const Path& folder)
{
    // Without them the layouts are guessed, which is no reason not to record.
    if (const Result<std::string> text = readTextFile(rememberedChoicesOf(programId), 16 * kMiB)) {
        OutputSet files(IfExists::Refuse);
        std::ignore =
            addPrivateFile(files, folder / kCaptureLayoutsName, *text).and_then([&] { return files.commit(); });
    }
}

} // namespace tb
