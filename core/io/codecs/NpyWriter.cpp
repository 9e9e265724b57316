#include "io/BufferLayout.h"
#include "io/TensorEncoding.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/Npy.h"

#include <algorithm>

namespace tb {
namespace {

Result<void> encodeNpy(OutputFile& file, const TexelSource& source)
{
    TB_TRY(file.write(npyHeaderOf(layoutOfLevel(source.descriptor, 0)->info())));
    return copyToFile(source, wholeLevel(source.descriptor), file);
}

Result<void> encodeNpyTensor(OutputFile& file, const TensorFile& tensors, Progress& progress)
{
    const Tensor tensor = TB_TRY(tensors.entries.front().open(progress));
    TB_TRY(file.write(npyHeaderOf(tensor.info())));
    const Tensor elements = TB_TRY(npyElementsOf(tensor, progress));
    return writeElements(elements, [&](Bytes bytes) { return file.write(bytes); }, progress);
}

} // namespace

Result<ElementType> npyTypeFor(ElementType type)
{
    return kNpyTypes[static_cast<size_t>(type)].empty() ? ElementType::F32 : type;
}

std::string npyHeaderOf(const TensorInfo& info)
{
    constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
    std::string header = fmt::format(
        "{{'descr': '{}{}', 'fortran_order': {}, 'shape': {}, }}", elementBytes(info.type) == 1 ? '|' : '<',
        kNpyTypes[static_cast<size_t>(info.type)], info.isFortran ? "True" : "False", shapeText(info.shape));
    // The data starts on a multiple of 64 bytes, after a newline.
    const size_t preamble = kMagicAndVersion.size() + sizeof(std::uint16_t);
    header.resize(roundUp(preamble + header.size() + 1, 64) - preamble, ' ');
    header.back() = '\n';
    return fmt::format("{}{}{}{}", kMagicAndVersion, static_cast<char>(header.size() % 256),
                       static_cast<char>(header.size() / 256), header);
}

Result<Tensor> npyElementsOf(const Tensor& tensor, Progress& progress)
{
    if (!tensor.info().isFortran)
        return tensor;
    TensorInfo reversed{tensor.info().type, tensor.info().shape};
    std::ranges::reverse(reversed.shape);
    return withReversedAxes(tensor, reversed, progress);
}

Encoder npyEncoder()
{
    Encoder encoder{"NumPy", {".npy"}, Encoder::Holds::OneLevel, {.rowsAsStored = true}, storeAsTensor, encodeNpy};
    encoder.tensors = {npyTypeFor, encodeNpyTensor};
    return encoder;
}

} // namespace tb
