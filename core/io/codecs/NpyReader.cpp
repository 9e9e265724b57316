#include "io/codecs/Codecs.h"
#include "io/codecs/Npy.h"
#include "tensor/TensorViews.h"

#include <algorithm>

namespace tb {
namespace {

/// The text that follows a key and its colon in the header's Python dictionary.
std::string_view npyField(std::string_view header, std::string_view key)
{
    const size_t colon = header.find(':', header.find(key));
    return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

Result<void> readNpyType(std::string_view field, NpyHeader& header)
{
    if (!field.starts_with('\'') && !field.starts_with('"'))
        return fail(ErrorKind::UnsupportedFile,
                    "It holds records, not numbers. Save one field of them, as with np.save(path, a[\"field\"]).");
    const std::string_view whole = field.substr(1, field.find(field[0], 1) - 1);
    const std::string_view name = whole.substr(std::min(whole.find_first_not_of("<>|="), whole.size()));
    const auto* found = std::ranges::find(kNpyTypes, name);
    if (name.empty() || found == kNpyTypes.end()) {
        return fail(ErrorKind::UnsupportedFile,
                    "Its type, {}, is not bool, an integer, or a real or complex float of up to 64 bits. {}",
                    whole.substr(0, 16),
                    name.starts_with('V') || name == "f1"
                        ? "NumPy does not record bf16 and fp8; save those as safetensors."
                        : "Convert it with astype.");
    }
    header.tensor.type = static_cast<ElementType>(found - kNpyTypes.begin());
    header.isBigEndian = whole.starts_with('>');
    return {};
}

Result<std::optional<TensorFile>> listNpy(const InputFile& input)
{
    const std::shared_ptr<const InputFile> file = TB_TRY(input.share());
    const NpyHeader header =
        TB_TRY(readNpyHeader([&](size_t at, MutableBytes bytes) { return file->read(at, bytes); }, file->size()));
    const Tensor stored = TB_TRY(tensorInFile(file, 0, {ElementType::U8, {file->size()}}));
    return TensorFile{{{{{}, header.tensor}, [=](Progress& progress) { return npyTensor(header, stored, progress); }}}};
}

} // namespace

Result<NpyHeader> readNpyHeader(const ReadAt& read, size_t size)
{
    std::array<std::uint8_t, 12> start{};
    if (size < start.size())
        return truncatedFile(size, start.size());
    TB_TRY(read(0, std::as_writable_bytes(std::span(start))));
    if (std::memcmp(start.data(), kNpyMagic.data(), kNpyMagic.size()) != 0)
        return fail(ErrorKind::UnsupportedFile, "It is no NumPy array.");
    const size_t lengthBytes = start[6] == 1 ? 2 : 4;
    size_t length = 0;
    std::memcpy(&length, &start[8], lengthBytes);
    NpyHeader header{.dataOffset = 8 + lengthBytes + length};
    if (header.dataOffset > size)
        return truncatedFile(size, header.dataOffset);
    std::string text(std::min(length, kMiB), '\0');
    TB_TRY(read(8 + lengthBytes, std::as_writable_bytes(std::span(text))));

    const std::string_view shape = npyField(text, "shape");
    if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos)
        return fail(ErrorKind::DamagedFile, "The header gives no shape.");
    TB_TRY(readNpyType(npyField(text, "descr"), header));
    // Python 2 wrote long integers with an L.
    for (const std::string& piece : split(shape.substr(1, shape.find(')') - 1), ",L")) {
        const std::optional<size_t> axis = parseUnsigned(piece);
        if (!piece.empty() && (!axis || header.tensor.shape.size() == kMostAxes))
            return fail(ErrorKind::DamagedFile, "The header's shape is not up to {} lengths.", kMostAxes);
        if (axis)
            header.tensor.shape.push_back(*axis);
    }
    header.tensor.isFortran = npyField(text, "fortran_order").starts_with("True");
    if (const size_t needed = checkedAdd(header.dataOffset, header.tensor.bytes()); needed > size)
        return truncatedFile(size, needed);
    return header;
}

Result<Tensor> npyTensor(const NpyHeader& header, const Tensor& stored, Progress& progress)
{
    const TensorInfo& info = header.tensor;
    TensorInfo asStored{info.type, info.shape};
    if (info.isFortran)
        std::ranges::reverse(asStored.shape);
    Tensor tensor = stridedTensor(asStored, stored, header.dataOffset, asStored.strides());
    if (header.isBigEndian)
        tensor = byteSwapped(tensor);
    if (!info.isFortran)
        return tensor;
    return withReversedAxes(tensor, info, progress);
}

Reader npyReader()
{
    return {"NumPy", {".npy"}, [](std::string_view head) { return head.starts_with(kNpyMagic); }, nullptr, listNpy};
}

} // namespace tb
