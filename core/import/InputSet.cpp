#include "import/InputSet.h"

#include "base/Parallel.h"
#include "import/FileOrder.h"
#include "io/FaceNames.h"

#include <algorithm>
#include <map>
#include <set>

namespace tb {
namespace {

struct FolderContents {
    std::vector<Path> images;
    std::vector<Path> folders;
    std::vector<Path> others;
};

/// Hidden files include the "._name.png" that macOS leaves beside each image.
bool isHidden(const Path& path)
{
    return path.filename().string().starts_with('.');
}

Result<FolderContents> readFolder(const Path& folder, bool everyFile)
{
    FolderContents contents;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (!isHidden(entry->path()) && entry->is_directory(ignored))
            contents.folders.push_back(entry->path());
        else
            (isTakenFromFolder(entry->path(), everyFile) ? contents.images : contents.others).push_back(entry->path());
    }
    if (error)
        return Failure(
            Error{ErrorKind::UnreadableFile, error.message() + ".", fmt::format("read {}", folder.string())});
    return contents;
}

/// A file that is numbered like the images, and is no companion of one, would leave a gap among them.
Result<void> checkSeriesWhole(const FolderContents& contents)
{
    constexpr std::array kTextEndings{".csv", ".json", ".log", ".md", ".txt", ".xml", ".yaml", ".yml"};
    std::set<std::string> series;
    std::set<Path> endings;
    std::set<Path> taken;
    for (const Path& image : contents.images) {
        series.insert(seriesOf(image));
        endings.insert(image.extension());
        taken.insert(withoutExtension(image));
    }
    series.erase("");
    for (const Path& other : contents.others) {
        // Such as "slice3.png.part".
        const Path stem = withoutExtension(other);
        const Path name = stem.has_extension() && endings.contains(stem.extension()) ? stem : other;
        std::error_code ignored;
        if (series.contains(seriesOf(name)) && !taken.contains(withoutExtension(name)) &&
            !is_directory(other, ignored) &&
            std::ranges::count(kTextEndings, toLower(other.extension().string())) == 0) {
            return fail(
                ErrorKind::UnreadableFile,
                "{} is numbered as one of the images, and cannot be read as one. Replace it, move it out of the "
                "folder, or name the files that you mean.",
                other.string());
        }
    }
    return {};
}

Result<std::vector<Path>> listFolderImages(const Path& folder, const ImportRequest& request, std::vector<Path>& skipped,
                                           Notes& notes)
{
    const bool everyFile = request.reading.raw.has_value();
    FolderContents contents = TB_TRY(readFolder(folder, everyFile));
    leaveOutOutputs(contents.images, request.output, !contents.folders.empty(), notes);
    const bool descend = contents.images.empty();
    for (const Path& subfolder : contents.folders) {
        const FolderContents inner =
            descend ? TB_TRY(readFolder(subfolder, everyFile)) : FolderContents{{}, {}, {subfolder}};
        contents.images.insert(contents.images.end(), inner.images.begin(), inner.images.end());
        contents.others.insert(contents.others.end(), inner.others.begin(), inner.others.end());
    }
    if (descend)
        leaveOutOutputs(contents.images, request.output, false, notes);
    if (contents.images.empty())
        return fail(ErrorKind::UnreadableFile, "The folder {} holds no images.", folder.string());
    sortNaturally(contents.others);
    if (!request.plainNames)
        TB_TRY(checkSeriesWhole(contents));
    skipped.insert(skipped.end(), contents.others.begin(), contents.others.end());
    return contents.images;
}

/// Of those written at one moment, the last by name.
Result<std::vector<Path>> newestImageIn(const Path& folder, const ImportRequest& request)
{
    std::vector<Path> images = TB_TRY(readFolder(folder, request.reading.raw.has_value())).images;
    // Programs write under such a name, and rename the file once it is whole.
    std::erase_if(images, [](const Path& file) { return file.extension() == ".tmp" || file.extension() == ".part"; });
    if (images.empty())
        return fail(ErrorKind::UnreadableFile, "The folder {} holds no images.", folder.string());
    sortNaturally(images);
    std::ranges::reverse(images);
    return std::vector{*std::ranges::max_element(images, {}, [](const Path& file) {
        std::error_code ignored;
        return last_write_time(file, ignored);
    })};
}

/// The end of the inputs from `first` on that are numbered alike.
size_t endOfSeries(std::span<const Path> inputs, size_t first)
{
    const std::string series = seriesOf(inputs[first]);
    size_t end = first + 1;
    while (end < inputs.size() && !series.empty() && seriesOf(inputs[end]) == series)
        ++end;
    return end;
}

/// Splits the inputs into groups that keep their places: what one `*` may have given, or else single inputs.
std::vector<std::span<const Path>> unorderedGroups(std::span<const Path> inputs)
{
    if (isInShellOrder(inputs))
        return {inputs};
    std::vector<std::span<const Path>> groups;
    for (size_t first = 0, end = 0; first < inputs.size(); first = end) {
        end = endOfSeries(inputs, first);
        const size_t together = isInShellOrder(inputs.subspan(first, end - first)) ? end - first : 1;
        for (size_t start = first; start < end; start += together)
            groups.push_back(inputs.subspan(start, together));
    }
    return groups;
}

} // namespace

bool isTakenFromFolder(const Path& file, bool isRaw)
{
    return !isHidden(file) && (isRaw || looksLikeImage(file));
}

Result<std::vector<Path>> listInputFiles(const ImportRequest& request, Notes& notes)
{
    std::vector<Path> files;
    std::vector<Path> skipped;
    for (const std::span<const Path> group : unorderedGroups(request.inputs)) {
        std::vector<Path> found;
        for (const Path& input : group) {
            std::error_code ignored;
            if (is_directory(input, ignored)) {
                const std::vector<Path> images =
                    TB_TRY(request.takesNewest ? newestImageIn(input, request)
                                               : listFolderImages(input, request, skipped, notes));
                found.insert(found.end(), images.begin(), images.end());
            } else {
                found.push_back(input);
            }
        }
        if (!request.plainNames)
            TB_TRY(sortAsSeries(found));
        files.insert(files.end(), found.begin(), found.end());
    }
    if (request.plainNames)
        sortNaturally(files);
    if (!skipped.empty())
        notes.push_back(fmt::format("Skipped, as not images: {}.", fileNames(skipped)));
    return files;
}

std::vector<Path> assignedFiles(const ImportRequest& request)
{
    std::vector<Path> files(request.faceFiles.begin(), request.faceFiles.end());
    for (const CubeChoices& choices : request.cubes)
        files.insert(files.end(), choices.files.begin(), choices.files.end());
    std::erase(files, Path());
    return files;
}

NamedCubes findNamedCubes(const std::vector<Path>& files, size_t fewestFaces, bool plainNames)
{
    using Members = std::vector<std::pair<size_t, Path>>;
    NamedCubes found;
    std::map<std::string, size_t> setOfCube;
    std::vector<Members> sets;
    Members everyNamed;
    const std::vector<std::optional<NamedFace>> faces = facesFromFileNames(files);
    for (size_t index = 0; index < files.size(); ++index) {
        const std::optional<NamedFace>& named = faces[index];
        if (!named || (plainNames && named->wording == FaceWording::Loose)) {
            found.others.push_back(files[index]);
            continue;
        }
        const size_t set = setOfCube.try_emplace(named->cube, sets.size()).first->second;
        sets.resize(setOfCube.size());
        sets[set].emplace_back(named->face, files[index]);
        everyNamed.emplace_back(named->face, files[index]);
    }
    // Up to six files that each name another face are one cube, however the rest of their names differ: "0_px", "1_nx".
    if (std::map(everyNamed.begin(), everyNamed.end()).size() == everyNamed.size())
        sets.assign(1, everyNamed);

    for (const Members& members : sets) {
        const bool isCubeSet = !members.empty() && std::map(members.begin(), members.end()).size() >= fewestFaces;
        if (isCubeSet)
            found.cubes.emplace_back();
        for (const auto& [face, file] : members) {
            if (isCubeSet && found.cubes.back()[face].empty())
                found.cubes.back()[face] = file;
            else
                (isCubeSet ? found.duplicates : found.others).push_back(file);
        }
    }
    return found;
}

Result<std::vector<SourceFile>> openSourceFiles(const std::vector<Path>& paths, const ReadOptions& options)
{
    return openSourceFiles(paths, options, FileNames(paths));
}

Result<std::vector<SourceFile>> openSourceFiles(const std::vector<Path>& paths, const ReadOptions& options,
                                                const FileNames& names)
{
    std::vector<Result<SourceFile>> opened(paths.size());
    parallelFor(paths.size(), 8, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
            opened[index] = openSourceFile(paths[index], options);
    });
    std::vector<SourceFile> files;
    for (Result<SourceFile>& each : opened) {
        SourceFile file = TB_TRY(std::move(each));
        file.shownName = names.of(file.path);
        files.push_back(std::move(file));
    }
    return files;
}

void turnRowsUpright(Decoder& decoder)
{
    decoder.orientation = decoder.orientation.then(decoder.tags.upright());
    decoder.tags.orientation.clear();
}

} // namespace tb
