#include "recovery/Journal.h"

#include "import/ArraySource.h"
#include "model/MemoryFlags.h"
#include "recovery/JournalFiles.h"
#include "recovery/RecoveryFolder.h"
#include "recovery/StoredJson.h"

#include <algorithm>
#include <map>

namespace tb {

/// The changes of version 1 apply to its source as it was loaded then: with no conversion by meaning, and no new mips.
static void migrateVersion1Source(const ArrayDescription& array, ArraySource& source)
{
    auto* request = std::get_if<ImportRequest>(&source);
    if (request == nullptr)
        return;
    request->keepValues = true;
    request->mipLevels = array.descriptor.mipLevels;
    if (!array.descriptor.format.row().srgb)
        request->colorSpace = array.tags.transfer;
}

static void listFields(Fields& field, JournalHeader& header)
{
    const int version = field.version("texelbench_journal", kJournalVersion);
    field.required("name", header.name);
    Fields array = field.at("array");
    listWithProvenance(array, header.array);
    MemoryFlags& memoryFlags = header.array.descriptor.memoryFlags;
    field.writeIf(memoryFlags != 0, "memory_flags", memoryFlags);
    field.writeIf(header.tensor.has_value(), "tensor", header.tensor);
    field.required("key", header.key);
    field.required("generation", header.generation);
    field.writeIf(header.source.has_value(), "source", header.source);
    if (!header.source)
        return;
    field.writeIf(header.fingerprint.has_value(), "fingerprint", header.fingerprint);
    if (version == 1)
        migrateVersion1Source(header.array, *header.source);
}

namespace {

/// A file that cannot be read just now is not damaged.
bool isDamaged(const Path& changes, const Descriptor& descriptor)
{
    const Result<InputFile> file = InputFile::open(changes);
    if (!file)
        return false;
    size_t offset = 0;
    do {
        const Result<RegionRecord> record = file->readValue<RegionRecord>(offset);
        if (!record)
            return record.error().kind == ErrorKind::DamagedFile;
        const Region region = regionOf(*record);
        if (!checkRegion(descriptor, region))
            return true;
        offset += sizeof(RegionRecord) + packedBytes(descriptor.format, region.size);
    } while (offset < file->size());
    return offset != file->size();
}

/// Changes after a damaged or missing one would give a state that the array never had.
std::vector<Path> changesFromFirstDamage(const std::vector<Path>& changes, const Descriptor& descriptor)
{
    for (auto file = changes.begin(); file != changes.end(); ++file) {
        if ((file != changes.begin() && changeNumber(*file) != changeNumber(file[-1]) + 1) ||
            isDamaged(*file, descriptor))
            return {file, changes.end()};
    }
    return {};
}

} // namespace

Path changesPath(const Path& folder, size_t number)
{
    return folder / fmt::format("{}.changes", number);
}

std::vector<Path> changeFiles(std::vector<Path> files)
{
    std::erase_if(files, [](const Path& file) { return file.extension() != ".changes"; });
    return files;
}

Region regionOf(const RegionRecord& at)
{
    return {at[0], at[1], at[2], at[3], {at[4], at[5], at[6]}};
}

size_t changeNumber(const Path& changes)
{
    return parseUnsigned(changes.stem().native()).value_or(0);
}

Result<void> writeJournalHeader(const Path& folder, const JournalHeader& header)
{
    std::error_code error;
    if (create_directory(folder, error); error)
        return fail(ErrorKind::WriteFailed, "{}.", error.message());
    return writeStoredJson(folder / kJournalHeaderName, header);
}

std::vector<FoundJournal> findJournals(const std::vector<Path>& runs, Notes& notes)
{
    std::vector<Path> folders;
    for (const Path& run : runs)
        std::ranges::copy_if(listFolder(run), std::back_inserter(folders),
                             [](const Path& each) { return each.extension() == ".journal"; });
    std::map<std::string, FoundJournal> latest;
    for (const Path& folder : folders) {
        // One listing decides, so that a failed read never passes for a missing file.
        const std::vector<Path> files = listFolder(folder);
        const auto has = [&](const char* name) { return std::ranges::count(files, folder / name) > 0; };
        std::error_code error;
        if (!has(kJournalHeaderName)) {
            files.empty() ? void(remove(folder, error)) : removeJournal(folder);
            continue;
        }
        const Result<JournalHeader> header = readStoredJson<JournalHeader>(folder / kJournalHeaderName);
        if (!header) {
            notes.push_back(header.error().message());
            continue;
        }
        FoundJournal found{folder, *header, last_write_time(folder, error),
                           changesFromFirstDamage(changeFiles(files), header->stored())};
        const bool holdsArray = has(kJournalBaseName) || (header->fingerprint && !changeFiles(files).empty());
        if (holdsArray && (!latest.contains(header->key) || latest[header->key].header.generation < header->generation))
            std::swap(latest[header->key], found);
        if (!found.folder.empty())
            removeJournal(found.folder);
    }
    std::vector<FoundJournal> journals;
    journals.reserve(latest.size());
    for (auto& [key, journal] : latest)
        journals.push_back(std::move(journal));
    std::ranges::sort(journals, {}, &FoundJournal::written);
    return journals;
}

void removeJournal(const Path& folder)
{
    // The header first, so that a crash leaves nothing that looks like a whole journal.
    std::error_code ignored;
    remove(folder / kJournalHeaderName, ignored);
    remove_all(folder, ignored);
}

} // namespace tb
