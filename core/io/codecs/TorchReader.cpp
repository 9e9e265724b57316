// The two containers of torch.save: a ZIP archive since version 1.6, and before that pickles followed by the storages.

#include "io/codecs/Codecs.h"
#include "io/codecs/Torch.h"

#include <algorithm>

namespace tb {
namespace {

/// A pickle holds structure, not elements, and takes many times its size to read.
constexpr size_t kLargestPickle = 64 * kMiB;

const ZipArchive::Member* findTorchPickle(const ZipArchive& archive)
{
    const auto found = std::ranges::find_if(archive.members(), [](const ZipArchive::Member& member) {
        return member.name.ends_with("/data.pkl") && std::ranges::count(member.name, '/') == 1;
    });
    return found != archive.members().end() ? &*found : nullptr;
}

Failure pickleTooLarge()
{
    return fail(ErrorKind::UnsupportedFile,
                "Its pickle has more than {}. Save tensors rather than lists or NumPy arrays.",
                formatBytes(kLargestPickle));
}

Result<std::string> textOfMember(ZipArchive& archive, const ZipArchive::Member& member)
{
    if (member.size > kLargestPickle)
        return pickleTooLarge();
    std::string text(member.size, '\0');
    TB_TRY(archive.read(member, 0, std::as_writable_bytes(std::span(text))));
    return text;
}

/// Five pickles: a magic number, a version, the machine, the object, and the keys of the storages. Each storage then
/// has its length in elements before it.
Result<TensorFile> listOldTorchFile(const InputFile& input)
{
    ByteStream stream(input, 0);
    const ReadPickle read = [&](size_t count) -> Result<std::string> {
        TB_TRY(input.require(stream.offset(), count));
        if (stream.offset() + count > kLargestPickle)
            return pickleTooLarge();
        std::string bytes(count, '\0');
        TB_TRY(stream.read(std::as_writable_bytes(std::span(bytes))));
        return bytes;
    };
    for (int skipped = 0; skipped < 3; ++skipped)
        TB_TRY(readPickle(read));
    const Pickle object = TB_TRY(readPickle(read));
    const Pickle keys = TB_TRY(readPickle(read));

    const std::shared_ptr<const InputFile> file = TB_TRY(input.share());
    std::map<std::string, size_t> sizes = torchElementBytes(object);
    TorchStorages storages;
    size_t offset = stream.offset();
    for (const size_t item : keys[keys.root].items) {
        const std::string& key = keys[item].text;
        if (sizes[key] == 0)
            return fail(ErrorKind::UnsupportedFile,
                        "It has a storage of an unknown type, so those after it cannot be found.");
        const auto count = TB_TRY(input.readValue<std::uint64_t>(offset));
        const size_t bytes = checkedProduct(count, sizes[key]);
        Tensor stored = TB_TRY(tensorInFile(file, offset + sizeof count, {ElementType::U8, {bytes}}));
        storages[key] = {bytes, [held = std::move(stored)](Progress&) -> Result<Tensor> { return Tensor(held); }};
        offset += sizeof count + bytes;
    }
    return listTorchEntries(object, storages);
}

Result<std::optional<TensorFile>> listTorchFile(const InputFile& input)
{
    if (TB_TRY(input.head(2)) != "PK")
        return listOldTorchFile(input);
    const std::shared_ptr<ZipArchive> archive = TB_TRY(ZipArchive::open(input));
    return listTorchArchive(archive);
}

bool beginsAsTorch(std::string_view head)
{
    constexpr std::string_view kOldMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    if (head.starts_with('\x80'))
        return head.substr(0, 24).find(kOldMagic) != std::string_view::npos;
    return head.starts_with("PK\x03\x04") && head.substr(0, 300).find("/data.pkl") != std::string_view::npos;
}

} // namespace

bool isTorchArchive(const ZipArchive& archive)
{
    return findTorchPickle(archive) != nullptr;
}

Result<TensorFile> listTorchArchive(const std::shared_ptr<ZipArchive>& archive)
{
    const ZipArchive::Member* pickled = findTorchPickle(*archive);
    if (pickled == nullptr)
        return fail(ErrorKind::DamagedFile, "The archive has no data.pkl.");
    const std::string folder = pickled->name.substr(0, pickled->name.find('/') + 1);
    const std::string data = folder + "data/";
    TorchStorages storages;
    for (const ZipArchive::Member& member : archive->members()) {
        if (member.name == folder + "byteorder" && TB_TRY(textOfMember(*archive, member)) == "big")
            return fail(ErrorKind::UnsupportedFile,
                        "It was saved on a big-endian machine. Load and save it with PyTorch here.");
        if (member.name.starts_with(data))
            storages[member.name.substr(data.size())] = {
                member.size, [=](Progress& progress) { return archive->bytesOf(member, progress); }};
    }
    const std::string bytes = TB_TRY(textOfMember(*archive, *pickled));
    size_t position = 0;
    const Pickle pickle = TB_TRY(readPickle([&](size_t count) -> Result<std::string> {
        if (count > bytes.size() - position)
            return fail(ErrorKind::DamagedFile, "Its pickle is cut short.");
        return bytes.substr(std::exchange(position, position + count), count);
    }));
    return listTorchEntries(pickle, storages);
}

Reader torchReader()
{
    return {"PyTorch", {".pt", ".pth", ".ckpt"}, beginsAsTorch, nullptr, listTorchFile};
}

} // namespace tb
