#include "capture/LayoutChoices.h"

#include "base/Fields.h"
#include "capture/CaptureFolder.h"
#include "capture/Hash.h"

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
