#include "base/ChildProcess.h"
#include "base/JsonReader.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Hdf5Helper.h"
#include "tensor/TensorViews.h"

namespace tb {
namespace {

Result<void> askHdf5Helper(const InputFile& file, std::vector<std::string> arguments, const MemoryFile& answer,
                           Progress& progress)
{
    const Path helper = findCompanion(hdf5::kHelperName);
    if (helper.empty())
        return fail(ErrorKind::UnsupportedFile, "HDF5 is read by {}, which is missing from this installation.",
                    hdf5::kHelperName);
    arguments.insert(arguments.begin(), helper.string());
    const MemoryFile message = TB_TRY(MemoryFile::create());
    // A program that is writing the file holds a lock, and a reader's lock would in turn make that program fail.
    const Exit exit = TB_TRY(runChildProcess({.arguments = arguments,
                                              .environment = {{"HDF5_USE_FILE_LOCKING", "FALSE"}},
                                              .descriptors = {{hdf5::kFile, file.descriptor()},
                                                              {hdf5::kAnswer, answer.descriptor()},
                                                              {hdf5::kMessage, message.descriptor()}},
                                              .output = "/dev/null"},
                                             progress));
    TB_TRY(file.checkUnchanged());
    if (exit.signal == 0 && exit.status == 0)
        return {};
    const std::string cause = message.text(4 * kKiB);
    if (cause.empty())
        return fail(ErrorKind::DamagedFile,
                    "It is damaged: the HDF5 library crashed on it, or did not come to an end.");
    return fail(ErrorKind::DamagedFile, "{}", cause);
}

struct Hdf5Dataset {
    std::shared_ptr<const InputFile> file;
    EntryInfo info;
    bool isBigEndian = false;
    std::optional<size_t> offset; ///< Where its elements lie in the file as they are.

    Result<HostBuffer> read(size_t start, size_t bytes, Progress& progress) const
    {
        const size_t size = elementBytes(info.tensor.type);
        const MemoryFile answer = TB_TRY(MemoryFile::create(bytes));
        TB_TRY(askHdf5Helper(*file, {"read", info.name, std::to_string(start / size), std::to_string(bytes / size)},
                             answer, progress));
        return answer.map();
    }

    Result<Tensor> open(Progress& progress) const
    {
        const size_t bytes = info.tensor.bytes();
        if (offset || bytes == 0)
            return tensorInFile(file, offset.value_or(0), info.tensor);
        return decodedTensor(info.tensor, elementBytes(info.tensor.type), std::bind_front(&Hdf5Dataset::read, *this),
                             progress);
    }
};

TensorEntry entryOfDataset(const std::shared_ptr<const InputFile>& file, const JsonField& field)
{
    Hdf5Dataset dataset{file, {field.at("name").get<std::string>()}};
    if (field.contains("skipped")) {
        const auto what = field.at("skipped").get<std::string>();
        TensorEntry entry = skippedEntry(dataset.info.name, what, what.starts_with("a dataset"));
        if (field.contains("target"))
            entry.linkTarget = field.at("target").get<std::string>();
        return entry;
    }
    TensorInfo& tensor = dataset.info.tensor;
    tensor.type =
        field.at("type").parsed([](std::string_view name) { return parseEnum<ElementType>(name, kElementTypeNames); });
    for (const JsonField& length : field.at("shape").items())
        tensor.shape.push_back(length.get<size_t>());
    for (const JsonField& name : field.at("axes").items())
        tensor.axisNames.push_back(name.get<std::string>());
    dataset.isBigEndian = field.at("big_endian").get<bool>();
    if (field.contains("offset"))
        dataset.offset = field.at("offset").get<size_t>();
    return {dataset.info, [dataset](Progress& progress) {
                return dataset.open(progress).map(
                    [&](const Tensor& stored) { return dataset.isBigEndian ? byteSwapped(stored) : stored; });
            }};
}

Result<std::optional<TensorFile>> listHdf5(const InputFile& input)
{
    const std::shared_ptr<const InputFile> shared = TB_TRY(input.share());
    const MemoryFile answer = TB_TRY(MemoryFile::create());
    Progress unseen;
    TB_TRY(askHdf5Helper(*shared, {"list"}, answer, unseen));
    TensorFile file;
    TB_TRY(visitJson(answer.text(kGiB), [&](const JsonField& root) {
        for (const JsonField& field : root.at("entries").items())
            file.entries.push_back(entryOfDataset(shared, field));
    }));
    return file;
}

/// A block of the user's, as MATLAB writes one, puts the signature at 512 bytes or a double of that.
bool beginsAsHdf5(std::string_view head)
{
    constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
    for (size_t offset = 0; offset < head.size(); offset = std::max<size_t>(2 * offset, 512)) {
        if (head.substr(offset).starts_with(kSignature))
            return true;
    }
    return false;
}

} // namespace

Reader hdf5Reader()
{
    return {"HDF5", {".h5", ".hdf5"}, beginsAsHdf5, nullptr, listHdf5};
}

} // namespace tb
