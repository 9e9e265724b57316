#include "io/TensorFile.h"

#include "base/SystemMemory.h"

#include <algorithm>
#include <deque>

namespace tb {
namespace {

std::string entryNames(const std::vector<const TensorEntry*>& entries)
{
    constexpr size_t kMostNamed = 40;
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const TensorEntry* entry : entries)
        names.push_back(fmt::format("\"{}\"", printable(entry->info.name)));
    return joinAsSentence(names, kMostNamed);
}

/// The name with each link at its start replaced by that link's target. Links in a circle stay.
std::string withoutLinks(const std::vector<TensorEntry>& entries, std::string name)
{
    const auto leadsName = [&](const TensorEntry& entry) {
        return entry.linkTarget && (name == entry.info.name || name.starts_with(entry.info.name + '/'));
    };
    for (size_t depth = 0; depth < kDeepestNesting; ++depth) {
        const auto link = std::ranges::find_if(entries, leadsName);
        if (link == entries.end())
            break;
        name = (Path(*link->linkTarget + name.substr(link->info.name.size()))).lexically_normal().relative_path();
    }
    return name;
}

} // namespace

std::vector<const TensorEntry*> TensorFile::tensors() const
{
    std::vector<const TensorEntry*> found;
    for (const TensorEntry& entry : entries) {
        if (entry.info.skipped.empty())
            found.push_back(&entry);
    }
    return found;
}

std::vector<EntryInfo> TensorFile::list() const
{
    std::vector<EntryInfo> listed(entries.size());
    std::ranges::transform(entries, listed.begin(), &TensorEntry::info);
    return listed;
}

Result<const TensorEntry*> TensorFile::find(std::string_view name) const
{
    const std::vector<const TensorEntry*> all = tensors();
    for (const std::string_view given : {name, name.substr(name.starts_with('/') ? 1 : 0)}) {
        const std::string spelling = withoutLinks(entries, std::string(given));
        const auto found = std::ranges::find(
            entries, spelling, [](const TensorEntry& entry) -> std::string_view { return entry.info.name; });
        if (found != entries.end() && !found->info.skipped.empty())
            return fail(ErrorKind::UnsupportedFile, "{} is {}, which Texelbench does not read.",
                        name.empty() ? "What it holds" : fmt::format("The entry \"{}\"", name), found->info.skipped);
        if (found != entries.end())
            return &*found;
    }
    if (all.empty())
        return fail(ErrorKind::UnsupportedFile, "It holds no tensor{}.",
                    entries.empty() ? ""
                                    : fmt::format(": \"{}\" is {}", entries[0].info.name, entries[0].info.skipped));
    if (name.empty() && all.size() == 1)
        return all.front();
    if (name.empty())
        return fail(ErrorKind::BadArgument, Remedy{Setting::Entry}, "It holds {} tensors: {}.", all.size(),
                    entryNames(all));
    if (all.size() == 1 && all.front()->info.name.empty())
        return fail(ErrorKind::BadArgument, "It has no entry \"{}\": its one tensor has no name.", name);
    return fail(ErrorKind::BadArgument, "It has no entry \"{}\". It has {}.", name, entryNames(all));
}

TensorFile fileOfTensor(const Tensor& tensor, std::string axes, std::optional<Tags> tags)
{
    TensorFile file;
    file.entries.push_back(
        {{{}, tensor.info()}, [tensor](Progress&) { return tensor; }, std::move(axes), std::move(tags)});
    return file;
}

TensorFile fileOfSlice(const TensorSlice& slice)
{
    TensorFile file = fileOfTensor(slice.tensor, slice.slicing.axes);
    file.entries.front().info.name = slice.entry;
    return file;
}

TensorEntry skippedEntry(std::string name, std::string what, bool hidesValues)
{
    return {{std::move(name), {}, std::move(what), hidesValues}};
}

Result<Tensor> tensorInFile(const std::shared_ptr<const InputFile>& file, size_t offset, const TensorInfo& info)
{
    TB_TRY(file->require(offset, info.bytes()));
    return Tensor(info, [file, offset, end = offset + info.bytes()](size_t start, MutableBytes bytes) -> Result<void> {
        TB_TRY(file->read(offset + start, bytes));
        Result<void> unchanged = file->checkUnchanged();
        // That it has been cut short is the more telling cause.
        if (!unchanged)
            TB_TRY(file->read(end - 1, 1));
        return unchanged;
    });
}

Result<Tensor> decodedTensor(const TensorInfo& info, size_t unitBytes, const DecodeElements& decode, Progress& progress)
{
    const size_t pieceBytes = roundUp(128 * kMiB, unitBytes);
    const size_t total = info.bytes();
    if (total <= pieceBytes || total <= availableHostMemory() / 2) {
        HostBuffer elements = TB_TRY(decode(0, total, progress));
        return Tensor(info, std::move(elements));
    }
    struct Pieces {
        std::mutex mutex;
        std::deque<std::pair<size_t, HostBuffer>> held;
    };
    return Tensor(info, [=, pieces = std::make_shared<Pieces>()](size_t start, MutableBytes bytes) -> Result<void> {
        constexpr size_t kMostHeld = 4;
        const std::scoped_lock lock(pieces->mutex);
        auto& held = pieces->held;
        for (size_t done = 0, length = 0; done < bytes.size(); done += length) {
            const size_t first = (start + done) / pieceBytes * pieceBytes;
            auto piece = std::ranges::find(held, first, &std::pair<size_t, HostBuffer>::first);
            if (Progress unseen; piece == held.end()) {
                held.resize(std::min(held.size(), kMostHeld - 1));
                HostBuffer decoded = TB_TRY(decode(first, std::min(pieceBytes, total - first), unseen));
                piece = held.emplace(held.begin(), first, std::move(decoded));
            }
            length = std::min(bytes.size() - done, first + pieceBytes - start - done);
            std::memcpy(&bytes[done], piece->second.data() + (start + done - first), length);
        }
        return {};
    });
}

Result<TensorSlice> openSlice(const TensorFile& file, const SliceInfo& slice, Progress& progress)
{
    const Result<const TensorEntry*> entry = file.find(slice.entry);
    if (!entry || (*entry)->info.tensor.shape != slice.tensor.shape || (*entry)->info.tensor.type != slice.tensor.type)
        return fail(ErrorKind::UnreadableFile, "The file changed while it was being opened. Open it again.");
    const Tensor tensor = TB_TRY((*entry)->open(progress));
    return TensorSlice{tensor.describedAs(slice.tensor), slice.slicing, slice.entry};
}

} // namespace tb
