// Middlebury's .flo: a tag, the width, the height, and two floats for each pixel.

#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"

namespace tb {
namespace {

Result<std::optional<TensorFile>> listFlow(const InputFile& input)
{
    const auto [tag, width, height] = TB_TRY(input.readValue<std::array<std::int32_t, 3>>(0));
    if (width < 1 || height < 1)
        return fail(ErrorKind::DamagedFile, "The header gives a size of {}x{}.", width, height);
    const TensorInfo info{
        ElementType::F32, {static_cast<size_t>(height), static_cast<size_t>(width), 2}, {"Y", "X", "C"}, {"U", "V"}};
    const std::shared_ptr<const InputFile> file = TB_TRY(input.share());
    const Tensor tensor = TB_TRY(tensorInFile(file, 3 * sizeof tag, info));
    return fileOfTensor(tensor, "hwc", Tags{Content::Flow});
}

} // namespace

Reader flowReader()
{
    return {
        "Middlebury flow", {".flo"}, [](std::string_view head) { return head.starts_with("PIEH"); }, nullptr, listFlow};
}

} // namespace tb
