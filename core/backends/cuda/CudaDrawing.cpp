// The CUDA device's frames: which kernel draws a layer, and how it reaches the layer's sources.

#include "cuda/CudaDevice.h"

#include <algorithm>

namespace tb::cuda {
namespace {

/// Copies panels to `memory` on the device, once the launches before have finished with it.
Result<DevicePanels> uploadPanels(std::span<const texel::Panel> panels, std::byte* memory)
{
    DevicePanels uploaded{reinterpret_cast<const texel::Panel*>(memory), {0, 0, static_cast<int>(panels.size())}};
    for (const texel::Panel& panel : panels) {
        uploaded.grid.x = std::max(uploaded.grid.x, panel.area.right - panel.area.left);
        uploaded.grid.y = std::max(uploaded.grid.y, panel.area.bottom - panel.area.top);
    }
    TB_TRY(TB_CU(cuMemcpyHtoD, reinterpret_cast<CUdeviceptr>(memory), panels.data(), panels.size_bytes()));
    return uploaded;
}

/// The whole images that panels of one level can show.
Region imagesInSight(const Descriptor& descriptor, std::span<const texel::Panel> panels)
{
    int first = panels.front().image;
    int end = first;
    for (const texel::Panel& panel : panels) {
        if (isThroughVolume(panel.projection) || panel.axes != texel::PlaneAxes::XY)
            return wholeLevel(descriptor, panel.level);
        first = std::min(first, panel.image);
        end = std::max(end, panel.image + (panel.projection == texel::Projection::Flat ? 1 : texel::kCubeFaces));
    }
    return wholeImages(descriptor, panels.front().level, first, end - first);
}

/// Access that gives the stored bits. The texture unit decodes blocks only roughly, and gives the two lowest codes of
/// snorm one value, so there the images in sight are copied to `scratch` as they are stored.
Result<DeviceTexture> accessExactly(Array& array, std::span<const texel::Panel> panels, bool byCodes, Scratch& scratch)
{
    const Format format = array.format();
    const bool isSnorm = texel::isNormalized(format.encoding()) && texel::hasNegativeCodes(format.encoding());
    if (!format.isBlockCompressed() && !(isSnorm && byCodes))
        return accessAsTexture(array);
    const Region images = imagesInSight(array.descriptor(), panels);
    std::byte* copy = TB_TRY(scratch.reserve(packedBytes(format, images.size)));
    TB_TRY(asCudaArray(array).copyWithDevice(images, Direction::ReadBack, copy));
    return DeviceTexture{.shape = array.descriptor().shape(),
                         .format = format.forKernels(),
                         .linear = packedStorage(format, images.size, copy),
                         .firstImage = static_cast<int>(images.z)};
}

/// One launch draws all of the layer's panels, of which a contact sheet has thousands.
Result<void> drawOneSource(Array& array, const Layer& layer, const DeviceFrame& frame, std::byte* panelMemory)
{
    DeviceTexture texture = TB_TRY(accessAsTexture(array));
    texture.yuv = layer.yuv;
    if (isThroughVolume(layer.panels.front().projection))
        return checkLaunch(launchVolume(texture, layer.panels.front(), frame));
    const DevicePanels panels = TB_TRY(uploadPanels(layer.panels, panelMemory));
    if (!layer.sampled)
        return checkLaunch(launchPanels(texture, panels, frame));
    const texel::SampledDrawing& drawing = layer.sampled->drawing;
    const SampledObject object = TB_TRY(accessAsSampled(array, {layer.sampled->sampler, drawing.method}));
    return checkLaunch(launchSampledPanels(object, drawing, panels, frame));
}

} // namespace

Result<void> CudaDevice::drawDifference(std::span<Array* const> sources, const Layer& layer, const DeviceFrame& frame,
                                        std::byte* panelMemory)
{
    const texel::Subtraction& subtraction = layer.difference->subtraction;
    for (std::span<const texel::Panel> rest = layer.panels; !rest.empty();) {
        const auto isOfOtherLevel = [&](const texel::Panel& panel) { return panel.level != rest.front().level; };
        const std::span<const texel::Panel> ofLevel(rest.begin(), std::ranges::find_if(rest, isOfOtherLevel));
        DevicePair pair{.subtraction = subtraction};
        pair.textures[0] = TB_TRY(accessExactly(*sources[layer.source], ofLevel, subtraction.byCodes, m_sourceScratch));
        pair.textures[1] = TB_TRY(
            accessExactly(*sources[layer.difference->subtrahend], ofLevel, subtraction.byCodes, m_secondScratch));
        const DevicePanels panels = TB_TRY(uploadPanels(ofLevel, panelMemory));
        TB_TRY(checkLaunch(launchDifference(pair, panels, frame)));
        // The scratch memory may be freed next.
        TB_TRY(TB_CU(cuStreamSynchronize, nullptr));
        rest = rest.subspan(ofLevel.size());
    }
    m_sourceScratch.trim();
    m_secondScratch.trim();
    return {};
}

Result<void> CudaDevice::doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                                const Progress& progress)
{
    m_context->enter();
    size_t mostPanels = 0;
    for (const Layer& layer : scene.layers)
        mostPanels = std::max(mostPanels, layer.panels.size());
    std::byte* memory = TB_TRY(m_results.reserve(pixels.size_bytes() + mostPanels * sizeof(texel::Panel)));
    std::byte* panelMemory = memory + pixels.size_bytes();
    TB_TRY(TB_CU(cuMemsetD32, reinterpret_cast<CUdeviceptr>(memory), scene.background, pixels.size()));
    for (const Layer& layer : scene.layers) {
        TB_TRY(progress.check());
        if (layer.panels.empty())
            continue;
        const DeviceFrame frame{reinterpret_cast<texel::Pixel*>(memory), scene.width, layer.left, layer.right,
                                layer.tone};
        TB_TRY(layer.difference ? drawDifference(sources, layer, frame, panelMemory)
                                : drawOneSource(*sources[layer.source], layer, frame, panelMemory));
    }
    return TB_CU(cuMemcpyDtoH, pixels.data(), reinterpret_cast<CUdeviceptr>(memory), pixels.size_bytes());
}

} // namespace tb::cuda
