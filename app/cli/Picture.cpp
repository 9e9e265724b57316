#include "app/cli/Picture.h"

#include "document/Texture.h"
#include "export/Export.h"
#include "io/Registry.h"

#include <cstring>

namespace tb::cli {
namespace {

void putRedFirst(std::vector<texel::Pixel>& pixels)
{
    for (texel::Pixel& pixel : pixels)
        pixel = (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16;
}

} // namespace

Result<Path> savePicture(Invocation& invocation, std::vector<texel::Pixel> pixels, size_t width, const Path& path)
{
    putRedFirst(pixels);
    Device& device = *TB_TRY(invocation.device());
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {width, pixels.size() / width, 1}, 1, {});
    const ArrayPtr array = TB_TRY(device.create(descriptor));
    TB_TRY(device.upload(wholeLevel(*array), std::as_bytes(std::span(pixels)), {.logged = false}));
    const Texture picture{array, pictureTags()};
    const ExportPlan plan =
        TB_TRY(planExport(descriptor, picture.tags, {.path = path, .replace = invocation.arguments().has("--force")}));
    TB_TRY(runExport(plan, picture, device, invocation.progress()));
    return plan.files[0].path;
}

Result<void> addPng(OutputSet& files, std::vector<texel::Pixel> pixels, size_t width, const Path& path)
{
    putRedFirst(pixels);
    const auto read = [&](const Region& region, MutableBytes bytes) -> Result<void> {
        const size_t rowBytes = region.size.width * sizeof(texel::Pixel);
        for (size_t row = 0; row < region.size.height; ++row)
            std::memcpy(bytes.data() + row * rowBytes, &pixels[(region.y + row) * width + region.x], rowBytes);
        return {};
    };
    const TexelSource source{Descriptor::of(Shape::TwoD, {width, pixels.size() / width, 1}, 1, {}), pictureTags(),
                             read};
    const Encoder* encoder = TB_TRY(encoderFor(path));
    return files.add(path, [&](OutputFile& file) { return encoder->encode(file, source); });
}

} // namespace tb::cli
