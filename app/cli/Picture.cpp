#include "app/cli/Picture.h"

#include "document/Texture.h"
#include "export/Export.h"

namespace tb::cli {

Result<Path> savePicture(Invocation& invocation, std::vector<texel::Pixel> pixels, size_t width, const Path& path)
{
    for (texel::Pixel& pixel : pixels)
        pixel = (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16;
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

} // namespace tb::cli
