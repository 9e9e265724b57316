#include "recovery/Journal.h"

#include "cpu/CpuBackend.h"
#include "document/SliceTexture.h"
#include "document/Snapshot.h"
#include "import/ArraySource.h"
#include "import/Import.h"
#include "import/StandIn.h"
#include "io/StagingFolder.h"
#include "model/DriverVersions.h"
#include "model/Profile.h"
#include "model/Validation.h"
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

constexpr const char* kJournalHeaderName = "journal.json";
constexpr const char* kJournalBaseName = "base";

/// Level, x, y, z, width, height and depth.
using RegionRecord = std::array<std::uint64_t, 7>;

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

size_t folderBytes(const Path& folder)
{
    size_t sum = 0;
    for (const Path& file : listFolder(folder)) {
        std::error_code error;
        const size_t bytes = file_size(file, error);
        sum += error ? 0 : bytes;
    }
    return sum;
}

Result<void> writeJournalHeader(const Path& folder, const JournalHeader& header)
{
    std::error_code error;
    if (create_directory(folder, error); error)
        return fail(ErrorKind::WriteFailed, "{}.", error.message());
    return writeStoredJson(folder / kJournalHeaderName, header);
}

/// Moves `offset` past the region's bytes.
Result<void> uploadFromFile(const InputFile& file, size_t& offset, const ArrayRegion& target, Device& device,
                            Progress& progress)
{
    TB_TRY(checkRegion(target.array->descriptor(), target.region));
    for (const Slab& slab : splitIntoSlabs(target.array->format(), target.region, kStreamSlabBytes)) {
        TB_TRY(progress.advance(static_cast<double>(offset), static_cast<double>(file.size())));
        const HostBuffer bytes = TB_TRY(file.read(offset, slab.bytes));
        TB_TRY(device.upload({target.array, slab.region}, bytes.bytes(), {.logged = false}));
        offset += slab.bytes;
    }
    return {};
}

Result<ArrayPtr> arrayFromBase(const Path& base, const Descriptor& descriptor, Device& device, Progress& progress)
{
    const InputFile file = TB_TRY(InputFile::open(base));
    if (file.size() < arrayBytes(descriptor))
        return fail(ErrorKind::DamagedFile, "Its recovery data is cut short: {} has {} of {} bytes.", base.string(),
                    file.size(), arrayBytes(descriptor));
    ArrayPtr array = TB_TRY(device.create(descriptor));
    size_t offset = 0;
    for (const Region& level : wholeArray(descriptor))
        TB_TRY(uploadFromFile(file, offset, {array.get(), level}, device, progress));
    return array;
}

/// The journal may have begun under a driver that lacked the files' format.
Result<LoadedArray> loadAsJournaled(const ArraySource& source, Format format, Device& device, Progress& progress)
{
    if (const auto* request = std::get_if<ImportRequest>(&source)) {
        Limits oldest = device.limits();
        oldest.driverVersion = kOldestCudaVersion;
        if (const Result<ImportPlan> plan = planImport(*request, oldest); plan && plan->descriptor.format == format)
            return runImport(*plan, device, progress);
    }
    return loadArray(source, device, progress);
}

Result<void> checkSourceUnchanged(const JournalHeader& header)
{
    if (!header.fingerprint || header.fingerprint != fingerprintOf(*header.source))
        return fail(ErrorKind::UnreadableFile,
                    "Its changes apply to files that have since been changed or moved. Put those back, and try again.");
    return {};
}

Result<ArrayPtr> arrayFromSource(const JournalHeader& header, Device& device, Progress& progress)
{
    TB_TRY(checkSourceUnchanged(header));
    const Descriptor& descriptor = header.array.descriptor;
    ArrayPtr source = TB_TRY(loadAsJournaled(*header.source, descriptor.format, device, progress)).texture.array;
    if (source->descriptor() == descriptor)
        return source;
    // A file that the array was saved to keeps its bits, but not always its flags or the name of its format.
    if (arrayBytes(source->descriptor()) != arrayBytes(descriptor))
        return fail(ErrorKind::DamagedFile, "Its source no longer gives an array of the same size.");
    ArrayPtr array = TB_TRY(device.create(descriptor));
    for (const Region& level : wholeArray(descriptor)) {
        for (const Slab& slab : splitIntoSlabs(descriptor.format, level, kStreamSlabBytes)) {
            const HostBuffer bytes = TB_TRY(HostBuffer::allocate(slab.bytes));
            TB_TRY(device.readBack({source.get(), slab.region}, bytes.bytes(), {.logged = false}));
            TB_TRY(device.upload({array.get(), slab.region}, bytes.bytes(), {.logged = false}));
        }
    }
    return array;
}

/// Calls apply(file, offset, region) for each record, which moves the offset past the region's bytes.
Result<void> forEachChange(const std::vector<Path>& changes,
                           const std::function<Result<void>(const InputFile&, size_t&, const Region&)>& apply)
{
    for (const Path& path : changes) {
        const InputFile file = TB_TRY(InputFile::open(path));
        for (size_t offset = 0; offset < file.size();) {
            const RegionRecord at = TB_TRY(file.readValue<RegionRecord>(offset));
            offset += sizeof at;
            TB_TRY(apply(file, offset, regionOf(at)));
        }
    }
    return {};
}

/// Both start from the source where `base` is empty.
Result<Texture> replayArray(const JournalHeader& header, const Path& base, const std::vector<Path>& changes,
                            Device& device, Progress& progress)
{
    const ArrayPtr array = TB_TRY(base.empty() ? arrayFromSource(header, device, progress)
                                               : arrayFromBase(base, header.array.descriptor, device, progress));
    TB_TRY(forEachChange(changes, [&](const InputFile& file, size_t& offset, const Region& region) {
        return uploadFromFile(file, offset, {array.get(), region}, device, progress);
    }));
    return Texture{array, header.array.tags};
}

Result<Texture> replayTensor(const JournalHeader& header, const Path& base, const std::vector<Path>& changes,
                             Device& device, Progress& progress)
{
    const SliceInfo& slice = *header.tensor;
    if (base.empty())
        TB_TRY(checkSourceUnchanged(header));
    TensorWriter writer(TB_TRY(base.empty() ? tensorFromSource(*header.source, slice.tensor, device, progress)
                                            : tensorFromBase(base, slice.tensor, progress)));
    TB_TRY(forEachChange(changes, [&](const InputFile& file, size_t& offset, const Region& rows) {
        return writePages(file, offset, rows, slice.tensor, writer);
    }));
    const TensorSlice fitted =
        TB_TRY(fittedToDevice({std::move(writer).finish(), slice.slicing, slice.entry}, device, progress));
    return showSlice(fitted, header.array.tags, device, progress);
}

/// The changes are bytes of a format that the driver lacks, so they are put together in host memory.
Result<LoadedArray> replayIntoStandIn(const FoundJournal& journal, Device& device, Progress& progress)
{
    const std::unique_ptr<Device> host = makeCpuDevice(h100Profile(), kOverflowedSize);
    LoadedArray made = TB_TRY(replayJournal(journal, *host, progress));
    const ArrayPtr original = made.texture.array;
    const Format format = original->format();
    const StandIn standIn = chooseStandIn(format, made.texture.tags, device.limits());
    const ArrayPtr array =
        TB_TRY(device.create(withSurfaceWhereLegal(standIn.describe(original->descriptor()), device.limits())));
    const auto upload = [&](const Region& region, Bytes bytes) -> Result<void> {
        TB_TRY(device.upload({array.get(), region}, bytes, {.logged = false}));
        return progress.check();
    };
    for (const Region& level : wholeArray(original->descriptor())) {
        for (const Slab& slab : splitIntoSlabs(format, level, kStreamSlabBytes)) {
            const HostBuffer bytes = TB_TRY(HostBuffer::allocate(slab.bytes));
            TB_TRY(host->readBack({original.get(), slab.region}, bytes.bytes(), {.logged = false}));
            TB_TRY(standIn.convert(slab.region, bytes.bytes(), upload));
        }
    }
    made.texture = {array, standIn.retag(made.texture.tags)};
    made.notes.push_back(standIn.explain(device.limits()));
    return made;
}

} // namespace

JournalWriter::JournalWriter(const FoundJournal& found)
    : m_folder(found.folder), m_header(found.header), m_hasHeader(true)
{
    std::error_code ignored;
    m_hasBase = exists(m_folder / kJournalBaseName, ignored);
    // Latest first, so that a crash leaves none that could pass for the successor of a whole one.
    for (auto lost = found.lostChanges.rbegin(); lost != found.lostChanges.rend(); ++lost)
        remove(*lost, ignored);
    if (const std::vector<Path> files = changeFiles(listFolder(m_folder)); !files.empty()) {
        m_firstChange = changeNumber(files.front());
        m_nextChange = changeNumber(files.back()) + 1;
    }
    StagingFolder::removeAbandoned(m_folder);
    m_heldBytes = folderBytes(m_folder);
}

Result<void> JournalWriter::write(const JournalStep& step, Bytes bytes)
{
    const auto attempt = [&]() -> Result<void> {
        if (!std::exchange(m_hasHeader, true))
            TB_TRY(writeJournalHeader(m_folder, m_header));
        TB_TRY(writeChanges(step, bytes));
        if (!step.baseSlab || m_hasGivenUpBase)
            return {};
        Result<void> written = writeBase(step, bytes);
        m_hasGivenUpBase = !written && (m_hasBase || m_header.fingerprint);
        if (!m_hasGivenUpBase)
            return written;
        m_base.reset();
        return {};
    };
    if (m_failure)
        return Failure(*m_failure);
    Result<void> outcome = attempting(fmt::format("write to {}", m_folder.parent_path().string()), attempt());
    if (!outcome) {
        m_failure = outcome.error();
        abandon();
        if (!m_hasBase && (!m_header.fingerprint || m_nextChange == 0))
            removeJournal(m_folder);
    }
    return outcome;
}

void JournalWriter::abandon()
{
    m_changes.reset();
    m_base.reset();
}

/// A journal may take half of the free space, so that the user can still save.
Result<void> JournalWriter::checkRoom(size_t bytes) const
{
    std::error_code ignored;
    if (const size_t room = space(m_folder, ignored).available + m_heldBytes; room / 2 < m_heldBytes + bytes)
        return fail(ErrorKind::WriteFailed,
                    "It would take {}, which is more than half of the {} that are free without it.",
                    formatBytes(m_heldBytes + bytes), formatBytes(room));
    return {};
}

Result<void> JournalWriter::writeChanges(const JournalStep& step, Bytes& bytes)
{
    if (step.changes.empty())
        return {};
    TB_TRY(checkRoom(bytes.size()));
    if (!m_changes)
        m_changes.emplace(TB_TRY(OutputFile::create(changesPath(m_folder, m_nextChange), IfExists::Refuse)));
    for (const Region& at : step.changes) {
        const size_t length = packedBytes(m_header.stored().format, at.size);
        TB_TRY(m_changes->writeValue(
            RegionRecord{at.level, at.x, at.y, at.z, at.size.width, at.size.height, at.size.depth}));
        TB_TRY(m_changes->write(bytes.first(length)));
        if (length >= kMiB)
            TB_TRY(m_changes->flush());
        bytes = bytes.subspan(length);
        m_heldBytes += length;
    }
    if (step.endsChanges) {
        TB_TRY(m_changes->commit());
        m_changes.reset();
        ++m_nextChange;
    }
    return {};
}

Result<void> JournalWriter::writeBase(const JournalStep& step, Bytes bytes)
{
    if (!m_base) {
        TB_TRY(checkRoom(arrayBytes(m_header.stored())));
        m_base.emplace(TB_TRY(OutputFile::create(m_folder / kJournalBaseName, IfExists::Replace)));
        m_changeAtBaseStart = m_nextChange;
    }
    TB_TRY(m_base->write(bytes));
    // Slab by slab, or the next change would wait for gigabytes to reach the disk.
    if (!step.endsBase)
        return m_base->sync();
    TB_TRY(m_base->commit());
    m_base.reset();
    m_hasBase = true;
    // Oldest first: any run of the latest changes may be replayed over a base that has them already.
    for (std::error_code ignored; m_firstChange < m_changeAtBaseStart; ++m_firstChange)
        remove(changesPath(m_folder, m_firstChange), ignored);
    m_heldBytes = folderBytes(m_folder);
    return {};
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

Result<LoadedArray> replayJournal(const FoundJournal& journal, Device& device, Progress& progress)
{
    const auto replay = [&]() -> Result<LoadedArray> {
        const Descriptor& descriptor = journal.header.array.descriptor;
        if (standInFormat(descriptor.format, device.limits()) != descriptor.format)
            return replayIntoStandIn(journal, device, progress);
        const Path base = journal.folder / kJournalBaseName;
        const std::vector<Path> files = listFolder(journal.folder);
        if (files.empty())
            return fail(ErrorKind::UnreadableFile, "{} cannot be read.", journal.folder.string());
        const Path own = std::ranges::count(files, base) > 0 ? base : Path();
        std::vector<Path> changes = changeFiles(files);
        if (!journal.lostChanges.empty())
            changes.erase(std::ranges::find(changes, journal.lostChanges.front()), changes.end());
        const Texture texture = TB_TRY(
            (journal.header.tensor ? replayTensor : replayArray)(journal.header, own, changes, device, progress));
        Notes notes;
        if (!journal.lostChanges.empty())
            notes.push_back(
                fmt::format("{} is recovered without its latest changes: its recovery data breaks off at {}.",
                            journal.header.name, journal.lostChanges.front().filename().string()));
        return LoadedArray{texture, notes};
    };
    return attempting(fmt::format("recover {}", journal.header.name), replay());
}

void removeJournal(const Path& folder)
{
    // The header first, so that a crash leaves nothing that looks like a whole journal.
    std::error_code ignored;
    remove(folder / kJournalHeaderName, ignored);
    remove_all(folder, ignored);
}

} // namespace tb
