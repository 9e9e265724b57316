#include "workflows/import/InputSet.h"

#include "base/Parallel.h"
#include "io/FaceNames.h"

#include <algorithm>
#include <map>

namespace tb {
namespace {

struct FolderContents {
    std::vector<Path> images;
    std::vector<Path> folders;
    std::vector<Path> others;
};

Result<FolderContents> readFolder(const Path& folder, bool everyFile)
{
    FolderContents contents;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        // Hidden files include the "._name.png" that macOS leaves beside each image.
        const bool hidden = entry->path().filename().string().starts_with('.');
        if (!hidden && entry->is_directory(ignored))
            contents.folders.push_back(entry->path());
        else
            (!hidden && (everyFile || looksLikeImage(entry->path())) ? contents.images : contents.others)
                .push_back(entry->path());
    }
    if (error)
        return Failure(
            Error{ErrorKind::UnreadableFile, error.message() + ".", fmt::format("read {}", folder.string())});
    return contents;
}

void sortNaturally(std::vector<Path>& paths)
{
    std::ranges::stable_sort(paths, [](const Path& a, const Path& b) { return naturalLess(a.native(), b.native()); });
}

Result<std::vector<Path>> listFolderImages(const Path& folder, Notes& notes, bool everyFile)
{
    FolderContents contents = TB_TRY(readFolder(folder, everyFile));
    const bool descend = contents.images.empty();
    for (const Path& subfolder : contents.folders) {
        const FolderContents inner =
            descend ? TB_TRY(readFolder(subfolder, everyFile)) : FolderContents{{}, {}, {subfolder}};
        contents.images.insert(contents.images.end(), inner.images.begin(), inner.images.end());
        contents.others.insert(contents.others.end(), inner.others.begin(), inner.others.end());
    }
    if (contents.images.empty())
        return fail(ErrorKind::UnreadableFile, "The folder {} holds no images.", folder.string());
    sortNaturally(contents.others);
    if (!contents.others.empty())
        notes.push_back(fmt::format("Skipped, as not images: {}.", fileNames(contents.others)));
    return contents.images;
}

} // namespace

Result<std::vector<Path>> listInputFiles(const std::vector<Path>& inputs, Notes& notes, bool everyFile)
{
    std::vector<Path> files;
    for (const Path& input : inputs) {
        std::error_code ignored;
        if (std::filesystem::is_directory(input, ignored)) {
            const std::vector<Path> images = TB_TRY(listFolderImages(input, notes, everyFile));
            files.insert(files.end(), images.begin(), images.end());
        } else {
            files.push_back(input);
        }
    }
    sortNaturally(files);
    return files;
}

NamedCubes findNamedCubes(const std::vector<Path>& files, size_t fewestFaces)
{
    using Members = std::vector<std::pair<size_t, Path>>;
    NamedCubes found;
    std::map<std::string, Members, decltype(&naturalLess)> sets(naturalLess);
    Members everyNamed;
    for (const Path& file : files) {
        if (const auto named = faceFromFileName(file)) {
            sets[named->cube].emplace_back(named->face, file);
            everyNamed.emplace_back(named->face, file);
        } else {
            found.others.push_back(file);
        }
    }
    // Up to six files that each name another face are one cube, however the rest of their names differ: "0_px", "1_nx".
    if (std::map(everyNamed.begin(), everyNamed.end()).size() == everyNamed.size())
        sets = {{"", everyNamed}};

    for (const auto& [key, members] : sets) {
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
    std::vector<Result<SourceFile>> opened(paths.size());
    parallelFor(paths.size(), 8, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
            opened[index] = openSourceFile(paths[index], options);
    });
    std::vector<SourceFile> files;
    for (Result<SourceFile>& each : opened) {
        SourceFile file = TB_TRY(std::move(each));
        files.push_back(std::move(file));
    }
    return files;
}

std::string fileNames(const std::vector<Path>& paths)
{
    std::vector<std::string> names;
    names.reserve(paths.size());
    for (const Path& path : paths)
        names.push_back(path.filename().string());
    return joinAsSentence(names);
}

} // namespace tb
