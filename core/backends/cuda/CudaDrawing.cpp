// The CUDA device's frames: which kernel draws a layer, how it reaches the layer's sources, and in which pieces.

#include "cuda/CudaDevice.h"

#include "cuda/LaunchCost.h"
#include "device/Pieces.h"
#include "texel/view/Shade.h"

#include <algorithm>
#include <cmath>

namespace tb::cuda {
namespace {

using Panels = std::span<const texel::Panel>;
using texel::PixelRect;

/// The seconds for which one thread may search the texels under its pixel.
constexpr double kLongestSearch = 0.004;

/// It may be empty.
PixelRect overlapOf(PixelRect a, PixelRect b)
{
    const int left = std::max(a.left, b.left);
    const int top = std::max(a.top, b.top);
    return {left, top, std::max(std::min(a.right, b.right), left), std::max(std::min(a.bottom, b.bottom), top)};
}

bool showsOneImage(const texel::Panel& panel)
{
    return panel.projection == texel::Projection::Flat && panel.axes == texel::PlaneAxes::XY;
}

/// The whole images that panels of one level can show.
Region imagesInSight(const Descriptor& descriptor, Panels panels)
{
    int first = panels.front().image;
    int end = first;
    for (const texel::Panel& panel : panels) {
        if (isThroughVolume(panel.projection) || panel.axes != texel::PlaneAxes::XY)
            return wholeLevel(descriptor, panel.level);
        first = std::min(first, panel.image);
        end = std::max(end, panel.image + (showsOneImage(panel) ? 1 : texel::kCubeFaces));
    }
    return wholeImages(descriptor, panels.front().level, first, end - first);
}

/// The texture unit decodes blocks only roughly, and gives the two lowest codes of snorm one value. So a difference
/// reads those from a copy of the stored bits.
bool isFetchedInexactly(Format format, bool byCodes)
{
    const bool isSnorm = texel::isNormalized(format.encoding()) && texel::hasNegativeCodes(format.encoding());
    return format.isBlockCompressed() || (isSnorm && byCodes);
}

} // namespace

/// Draws one layer, in launches that fit the free memory and a display's watchdog.
class CudaDevice::LayerDrawer {
public:
    /// `panelMemory` is device memory with room for the layer's panels.
    LayerDrawer(CudaDevice& device, std::span<Array* const> sources, const Layer& layer, const DeviceFrame& frame,
                std::byte* panelMemory, const Progress& progress)
        : m_device(device),
          m_arrays{sources[layer.source], layer.difference ? sources[layer.difference->subtrahend] : nullptr},
          m_layer(layer), m_frame(frame), m_panels(reinterpret_cast<texel::Panel*>(panelMemory)), m_progress(progress)
    {
    }

    Result<void> draw()
    {
        const Panels all = m_layer.panels;
        // This waits until the launches before have finished with the memory.
        TB_TRY(TB_CU(cuMemcpyHtoD, reinterpret_cast<CUdeviceptr>(m_panels), all.data(), all.size_bytes()));
        for (Panels rest = all; !rest.empty();) {
            // A copy is of one level. Otherwise one launch may draw all the panels, of which a contact sheet has
            // thousands.
            const auto isApart = [&](const texel::Panel& panel) {
                return m_layer.difference && panel.level != rest.front().level;
            };
            const Panels together(rest.begin(), std::ranges::find_if(rest, isApart));
            m_mostCopied = m_device.scratchPieceBytes(copiedBytes(together, m_frame.clip));
            TB_TRY(reachTextures(together));
            TB_TRY(drawInPieces(together, m_frame.clip));
            rest = rest.subspan(together.size());
        }
        return {};
    }

private:
    bool isCopied(size_t side) const
    {
        return m_layer.difference &&
               isFetchedInexactly(m_arrays[side]->format(), m_layer.difference->subtraction.byCodes);
    }

    Result<void> reachTextures(Panels panels)
    {
        for (size_t side = 0; side < 2; ++side) {
            if (m_arrays[side] != nullptr && !isCopied(side) && !m_layer.sampled)
                m_textures[side] =
                    TB_TRY(accessAsTexture(*m_arrays[side], imagesInSight(m_arrays[side]->descriptor(), panels)));
        }
        m_textures[0].yuv = m_layer.yuv;
        return {};
    }

    /// What a side of a difference is read within.
    Region inSight(size_t side, Panels panels, PixelRect clip) const
    {
        const Descriptor& descriptor = m_arrays[side]->descriptor();
        Region region = imagesInSight(descriptor, panels);
        if (panels.size() > 1 || !showsOneImage(panels.front()))
            return region;
        // A pixel searches up to one pixel beyond itself.
        region.y = panels.front().rowAt(static_cast<float>(clip.top - 1));
        region.size.height = panels.front().rowAt(static_cast<float>(clip.bottom + 1)) + 1 - region.y;
        const texel::Orientation flips = m_layer.difference->subtraction.operands[side].remap.orientation;
        return alignedToBlocks(descriptor, sourceOfPiece(flips, descriptor.levelExtent(region.level), region));
    }

    size_t copiedBytes(Panels panels, PixelRect clip) const
    {
        const auto of = [&](size_t side) {
            return isCopied(side) ? packedBytes(m_arrays[side]->format(), inSight(side, panels, clip).size) : 0;
        };
        return std::max(of(0), of(1));
    }

    Result<void> drawInPieces(Panels panels, PixelRect clip)
    {
        if (panels.size() == 1)
            clip = overlapOf(clip, panels.front().area);
        texel::Int3 grid{0, 0, static_cast<int>(panels.size())};
        double seconds = 0;
        int parts = 1;
        // Each texel of a copy of blocks is decoded anew.
        const double slowness = isCopied(0) || isCopied(1) ? 3 : 1;
        for (const texel::Panel& panel : panels) {
            const PixelRect drawn = overlapOf(panel.area, clip);
            grid = {std::max(grid.x, drawn.right - drawn.left), std::max(grid.y, drawn.bottom - drawn.top), grid.z};
            const Cost cost = costOf(m_layer, panel);
            seconds += slowness * cost.perElement * (drawn.right - drawn.left) * (drawn.bottom - drawn.top);
            if (!m_layer.sampled && !m_layer.lighting && !m_layer.overlay && searchesTexels(panel, m_layer.tone))
                parts = std::max(parts, static_cast<int>(std::ceil(slowness * cost.ofOneThread / kLongestSearch)));
        }
        if (grid.x == 0 || grid.y == 0)
            return {};
        const bool isLong = seconds / parts > workPerLaunch(m_device.limits());
        const bool isLarge = copiedBytes(panels, clip) > m_mostCopied;
        if (panels.size() > 1 && (isLong || isLarge)) {
            TB_TRY(drawInPieces(panels.first(panels.size() / 2), clip));
            return drawInPieces(panels.subspan(panels.size() / 2), clip);
        }
        PixelRect rest = clip;
        if (grid.y > 1 && ((isLarge && showsOneImage(panels.front())) || (isLong && grid.y >= grid.x)))
            clip.bottom = rest.top = clip.top + grid.y / 2;
        else if (grid.x > 1 && isLong)
            clip.right = rest.left = clip.left + grid.x / 2;
        else
            return drawPiece(panels, clip, grid, parts, seconds);
        TB_TRY(drawInPieces(panels, clip));
        return drawInPieces(panels, rest);
    }

    Result<void> copyInSight(size_t side, const Region& region)
    {
        if (std::exchange(m_copied[side], region) == region)
            return {};
        CudaArray& array = asCudaArray(*m_arrays[side]);
        Scratch& scratch = side == 0 ? m_device.m_sourceScratch : m_device.m_secondScratch;
        std::byte* copy = TB_TRY(scratch.reserve(packedBytes(array.format(), region.size)));
        m_textures[side] = {.shape = array.descriptor().shape(),
                            .format = array.format().forKernels(),
                            .linear = storageOfPiece(array.format(), region, copy)};
        return array.copyWithDevice(region, Direction::ReadBack, copy);
    }

    Result<void> drawPiece(Panels panels, PixelRect clip, texel::Int3 grid, int parts, double seconds)
    {
        for (size_t side = 0; side < 2; ++side) {
            if (isCopied(side))
                TB_TRY(copyInSight(side, inSight(side, panels, clip)));
        }
        DeviceFrame frame = m_frame;
        frame.clip = clip;
        DevicePanels own{m_panels + (panels.data() - m_layer.panels.data()), grid, {parts}};
        SharedSearch& search = own.search;
        if (parts > 1) {
            const size_t words = 2 * static_cast<size_t>(frame.width) * static_cast<size_t>(clip.bottom);
            search.found =
                reinterpret_cast<unsigned*>(TB_TRY(m_device.m_targetScratch.reserve(words * sizeof(unsigned))));
            TB_TRY(TB_CU(cuMemsetD32, reinterpret_cast<CUdeviceptr>(search.found), 0, words));
            constexpr int kMostGridLayers = 65535;
            const double fitting =
                std::min(parts * workPerLaunch(m_device.limits()) / seconds, double{kMostGridLayers} / grid.z);
            for (; search.first < parts; search.first += search.count) {
                search.count = std::clamp(static_cast<int>(fitting), 1, parts - search.first);
                TB_TRY(m_device.beforeLaunch(seconds * search.count / parts, m_progress));
                TB_TRY(launch(panels, own, frame));
            }
            search.count = 1;
        } else {
            TB_TRY(m_device.beforeLaunch(seconds, m_progress));
        }
        return launch(panels, own, frame);
    }

    Result<void> launchErrors(const texel::Subtraction& subtraction, Panels shown, const DevicePanels& panels,
                              const DeviceFrame& frame) const
    {
        const DevicePair pair{{m_textures[0], m_textures[1]}, subtraction};
        const auto showsWorst = [&](const texel::Panel& panel) {
            return showsWorstError(panel, m_layer.tone, subtraction.measure);
        };
        if (!subtraction.isDirect() || m_textures[0].object == 0 || m_textures[1].object == 0 ||
            panels.search.parts > 1 || !std::ranges::all_of(shown, showsWorst))
            return checkLaunch(launchDifference(pair, panels, frame));
        return checkLaunch(launchDirectDifference(pair, searchesTexels(shown.front(), m_layer.tone), panels, frame));
    }

    /// `panels` are those that are `shown`, in device memory.
    Result<void> launch(Panels shown, const DevicePanels& panels, const DeviceFrame& frame) const
    {
        const texel::Panel& first = shown.front();
        if (m_layer.difference)
            return launchErrors(m_layer.difference->subtraction, shown, panels, frame);
        if (m_layer.overlay)
            return checkLaunch(launchOverlay(m_textures[0], *m_layer.overlay, panels, frame));
        if (isThroughVolume(first.projection))
            return checkLaunch(launchVolume(m_textures[0], first, frame));
        if (m_layer.lighting && texel::Lighting::liesOver(first))
            TB_TRY(checkLaunch(launchPanels(m_textures[0], panels, frame)));
        if (m_layer.lighting)
            return checkLaunch(launchLit(m_textures[0], *m_layer.lighting, panels, frame));
        if (!m_layer.sampled)
            return checkLaunch(launchPanels(m_textures[0], panels, frame));
        const texel::SampledDrawing& drawing = m_layer.sampled->drawing;
        const SampledObject object = TB_TRY(accessAsSampled(*m_arrays[0], {m_layer.sampled->sampler, drawing.method}));
        return checkLaunch(launchSampledPanels(object, drawing, panels, frame));
    }

    CudaDevice& m_device;
    std::array<Array*, 2> m_arrays; ///< The second is null unless the layer is a difference.
    const Layer& m_layer;
    DeviceFrame m_frame;
    texel::Panel* m_panels; ///< In device memory.
    const Progress& m_progress;
    std::array<DeviceTexture, 2> m_textures;
    std::array<std::optional<Region>, 2> m_copied;
    size_t m_mostCopied = 0;
};

Result<void> CudaDevice::doDraw(std::span<Array* const> sources, const Scene& scene, std::span<texel::Pixel> pixels,
                                const Progress& progress)
{
    m_context->enter();
    size_t mostPanels = 0;
    for (const Layer& layer : scene.layers)
        mostPanels = std::max(mostPanels, layer.panels.size());
    const auto draw = [&]() -> Result<void> {
        std::byte* memory = TB_TRY(m_results.reserve(pixels.size_bytes() + mostPanels * sizeof(texel::Panel)));
        TB_TRY(TB_CU(cuMemsetD32, reinterpret_cast<CUdeviceptr>(memory), scene.background, pixels.size()));
        for (const Layer& layer : scene.layers) {
            const PixelRect clip{layer.left, 0, std::min(layer.right, scene.width), scene.height};
            const DeviceFrame frame{reinterpret_cast<texel::Pixel*>(memory), scene.width, clip, layer.tone};
            if (!layer.panels.empty())
                TB_TRY(LayerDrawer(*this, sources, layer, frame, memory + pixels.size_bytes(), progress).draw());
        }
        return TB_CU(cuMemcpyDtoH, pixels.data(), reinterpret_cast<CUdeviceptr>(memory), pixels.size_bytes());
    };
    return finishLaunches(draw());
}

} // namespace tb::cuda
