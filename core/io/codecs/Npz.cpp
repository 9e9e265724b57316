// NumPy's archives of several arrays.

#include "io/TensorEncoding.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Npy.h"
#include "io/codecs/Torch.h"
#include "io/codecs/Zip.h"

namespace tb {
namespace {

Result<TensorEntry> entryOfNpzMember(const std::shared_ptr<ZipArchive>& archive, const ZipArchive::Member& member)
{
    const std::string name = member.name.substr(0, member.name.size() - (member.name.ends_with(".npy") ? 4 : 0));
    const Result<NpyHeader> header = readNpyHeader(
        [&](size_t offset, MutableBytes bytes) { return archive->read(member, offset, bytes); }, member.size);
    if (!header && (header.error().kind == ErrorKind::UnsupportedFile || name == member.name)) {
        TensorEntry skipped = skippedEntry(name, name == member.name ? "another kind of file"
                                                                     : "an array of something other than numbers");
        skipped.info.member = member.name;
        skipped.info.tensor = {ElementType::U8, {member.size}};
        skipped.open = [=](Progress& progress) { return archive->bytesOf(member, progress); };
        return skipped;
    }
    if (!header)
        return fail(header.error().kind, "The member \"{}\" cannot be read. {}", member.name, header.error().cause);
    return TensorEntry{{name, header->tensor}, [=](Progress& progress) -> Result<Tensor> {
                           const Tensor stored = TB_TRY(archive->bytesOf(member, progress));
                           return npyTensor(*header, stored, progress);
                       }};
}

Result<std::optional<TensorFile>> listNpz(const InputFile& input)
{
    const std::shared_ptr<ZipArchive> archive = TB_TRY(ZipArchive::open(input));
    // Its first bytes do not always tell.
    if (isTorchArchive(*archive))
        return listTorchArchive(archive);
    TensorFile file;
    for (const ZipArchive::Member& member : archive->members()) {
        if (!member.name.ends_with('/'))
            file.entries.push_back(TB_TRY(entryOfNpzMember(archive, member)));
    }
    return file;
}

Result<void> encodeNpz(OutputFile& file, const TensorFile& tensors, Progress& progress)
{
    std::vector<NewZipMember> members;
    members.reserve(tensors.entries.size());
    for (const TensorEntry& entry : tensors.entries) {
        if (!entry.info.member.empty()) {
            members.push_back({entry.info.member, {}, entry.info.tensor.bytes(), [&] { return entry.open(progress); }});
            continue;
        }
        const auto open = [&] {
            return entry.open(progress).and_then([&](const Tensor& tensor) { return npyElementsOf(tensor, progress); });
        };
        // As np.savez names an array that was given no name.
        members.push_back({(entry.info.name.empty() ? "arr_0" : entry.info.name) + ".npy",
                           npyHeaderOf(entry.info.tensor), entry.info.tensor.bytes(), open});
    }
    return writeZip(file, members, progress);
}

} // namespace

Reader npzReader()
{
    return {"NumPy archive",
            {".npz"},
            [](std::string_view head) { return head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06"); },
            nullptr,
            listNpz};
}

Encoder npzEncoder()
{
    Encoder encoder{
        "NumPy archive",
        {".npz"},
        Encoder::Holds::OneLevel,
        {.rowsAsStored = true},
        storeAsTensor,
        [](OutputFile& file, const TexelSource& source) { return encodeAsTensor(file, source, encodeNpz); }};
    encoder.tensors = {npyTypeFor, encodeNpz, true};
    return encoder;
}

} // namespace tb
