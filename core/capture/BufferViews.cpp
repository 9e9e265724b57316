#include "capture/BufferViews.h"

#include "base/Fields.h"
#include "capture/CaptureFolder.h"
#include "capture/SnapshotValues.h"
#include "capture/UsualNan.h"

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

/// Writes the views that a folder lacks. A view is named by what it says, so one that exists is right.
class ViewWriter {
public:
    explicit ViewWriter(const Path& folder) : m_folder((folder / "").native()) {}

    /// Empty where it cannot be written.
    Path fileOf(BufferView view)
    {
        // Thousands of snapshots may differ in nothing but the name of their bytes.
        const std::string name = Json(std::exchange(view.file, {})).dump();
        auto known = std::ranges::find(m_texts, view, &std::pair<BufferView, std::string>::first);
        if (known == m_texts.end()) {
            m_texts.resize(std::min<size_t>(m_texts.size(), 15));
            known = m_texts.emplace(m_texts.begin(), view, fieldsToJson(view).dump() + "\n");
        }
        const std::string text = std::string(known->second).replace(known->second.find("\"\""), 2, name);
        Path path = m_folder + hashText(text) + ".buffer";
        std::error_code ignored;
        const Result<void> written = file_size(path, ignored) == text.size() ? Result<void>() : write(path, text);
        m_failure = written ? m_failure : written.error();
        return written ? path : Path();
    }

    const std::optional<Error>& failure() const { return m_failure; }

private:
    static Result<void> write(const Path& path, std::string_view text)
    {
        OutputFile file = TB_TRY(OutputFile::create(path, IfExists::Replace));
        file.skipSync();
        TB_TRY(file.write(text));
        return file.commit();
    }

    std::string m_folder;
    std::vector<std::pair<BufferView, std::string>> m_texts; ///< The latest, without a file's name.
    std::optional<Error> m_failure;
};

/// The agent has counted all of the bytes, which in a pool has other tensors too, and whatever looks like a NaN.
void countAgain(CapturedSnapshot& snapshot, bool isTypeSure)
{
    const BufferLayout& layout = snapshot.bytes->layout;
    const ElementType scalar = scalarOf(layout.type);
    const Result<Tensor> tensor = openBuffer(*snapshot.bytes, layout);
    const Result<HostBuffer> elements = HostBuffer::allocate(layout.info().bytes());
    if (!tensor || !elements || !tensor->read(0, elements->bytes()))
        return;
    const size_t size = elementBytes(layout.type);
    forElementsWithin(layout, snapshot.unwritten, [&](size_t first, size_t count) {
        std::memset(elements->data() + first * size, 0, count * size);
    });
    const size_t step = elementBytes(scalar);
    std::uint64_t infinity = 0;
    storeNumber(scalar, INFINITY, reinterpret_cast<std::byte*>(&infinity));
    const std::uint64_t allButSign = ~std::uint64_t{0} >> (65 - 8 * step);
    snapshot.nans = snapshot.infinities = 0;
    for (size_t at = 0; at < elements->size(); at += step) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, elements->data() + at, step);
        snapshot.infinities += (bits & allButSign) == infinity ? 1 : 0;
        snapshot.nans +=
            (bits & allButSign) > infinity && (isTypeSure || isUsualNan(bits, infinity, allButSign)) ? 1 : 0;
    }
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
    snapshot.infinities = type != kCounted.end() ? bytes.infinities[type - kCounted.begin()] : 0;
    if (snapshot.nans + snapshot.infinities > 0 && (buffer.isInPool || buffer.chosen || !buffer.hasDeclaredType))
        countAgain(snapshot, buffer.hasDeclaredType || buffer.chosen);
    const size_t zeros = std::min(bytes.zerosAtEnd, bytes.count);
    const size_t zeroElements = countElementsWithin(bytes.layout, {{bytes.count - zeros, zeros}});
    // A few zeros at the end are most likely results.
    snapshot.zerosAtEnd = zeroElements >= std::max<size_t>(bytes.layout.info().count() / 100, 16) ? zeroElements : 0;
}

} // namespace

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

void applyLayouts(Capture& capture)
{
    ViewWriter views(capture.folder / kCaptureArraysName);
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
                snapshot.unwrittenFile = views.fileOf({view.file, view.layout, view.unwritten, true});
            }
            if (snapshot.bytes)
                snapshot.file = views.fileOf(view);
            if (snapshot.file.empty())
                snapshot.file = snapshot.bytes->file;
        }
    }
    if (views.failure())
        capture.notes.push_back(fmt::format("Some buffers open as plain bytes, because their layouts cannot be written "
                                            "into the capture. {} Copy the folder to where you can write.",
                                            views.failure()->cause));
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
