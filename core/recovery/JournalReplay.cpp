#include "recovery/Journal.h"

#include "cpu/CpuBackend.h"
#include "document/SliceTexture.h"
#include "document/Snapshot.h"
#include "import/Import.h"
#include "import/StandIn.h"
#include "model/DriverVersions.h"
#include "model/Profile.h"
#include "model/Validation.h"
#include "recovery/JournalFiles.h"
#include "recovery/RecoveryFolder.h"

#include <algorithm>

namespace tb {
namespace {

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

} // namespace tb
