#include "view/Drawing.h"

#include "base/Parallel.h"
#include "document/Texture.h"
#include "measure/Readout.h"
#include "model/TexelText.h"
#include "view/Curve.h"
#include "view/FlowArrows.h"
#include "view/Pairing.h"
#include "view/ShownTexels.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tb {
namespace {

/// The pixels that a texel needs for its numbers.
ScreenPoint roomForNumbers(Format plain, double pixelRatio)
{
    const size_t bytes = plain.plane(0).bytes / static_cast<size_t>(plain.channels());
    const double characters =
        texel::isFloat(plain.encoding()) ? 9 : (bytes == 4 ? 11 : 4.0 + 2.0 * static_cast<double>(bytes));
    return {(characters * Annotations::kNumberWidth + 2) * pixelRatio,
            (plain.channels() * Annotations::kNumberHeight + 4) * pixelRatio};
}

void addTexelGrid(const texel::Panel& panel, Annotations& annotations)
{
    constexpr texel::Pixel kGray = 0x60808080;
    const ScreenRect area{1.0 * panel.area.left, 1.0 * panel.area.top, 1.0 * panel.area.right, 1.0 * panel.area.bottom};
    const auto edge = [](double start, int index, float offset, float texelsPerPixel) {
        return std::floor(start + (index - static_cast<double>(offset)) / texelsPerPixel + 0.5);
    };
    for (int i = 1; edge(area.left, i, panel.offsetX, panel.texelsPerPixelX) < area.right; ++i) {
        const double x = edge(area.left, i, panel.offsetX, panel.texelsPerPixelX);
        annotations.swatches.push_back({{x, area.top, x + 1, area.bottom}, kGray});
    }
    for (int i = 1; edge(area.top, i, panel.offsetY, panel.texelsPerPixelY) < area.bottom; ++i) {
        const double y = edge(area.top, i, panel.offsetY, panel.texelsPerPixelY);
        annotations.swatches.push_back({{area.left, y, area.right, y + 1}, kGray});
    }
}

/// Dark ink on a light texel, and light ink on a dark one: tinted red, green and blue where that leaves enough
/// contrast, and plain.
std::array<texel::Pixel, 4> inksOn(const Frame& frame, const texel::Panel& panel, ScreenPoint at)
{
    const int x = std::clamp(static_cast<int>(at.x), panel.area.left, panel.area.right - 1);
    const int y = std::clamp(static_cast<int>(at.y), panel.area.top, panel.area.bottom - 1);
    const float light =
        dot(texel::fromPixel(frame.pixels()[static_cast<size_t>(y) * frame.width + x]), {0.3F, 0.6F, 0.1F});
    std::array<texel::Pixel, 4> inks{0xffffd0c8, 0xffc8ffc8, 0xffd0e0ff, 0xffffffff};
    if (light > 0.48F)
        inks = {0xff600000, 0xff003800, 0xff000870, 0xff000000};
    if (light > 0.33F && light < 0.66F)
        inks.fill(inks[3]);
    return inks;
}

/// A texel's numbers, short enough for roomForNumbers().
std::vector<std::string> shortTexts(Format plain, const texel::Bits& bits)
{
    std::vector<std::string> texts = numberTexts(plain, bits);
    for (int c = 0; c < plain.channels() && texel::isFloat(plain.encoding()); ++c) {
        if (texts[c].size() <= 9)
            continue;
        const float value = texel::unpack<float>(plain.encoding(), bits)[c];
        const bool isFixed = std::abs(value) >= 0.01F && std::abs(value) < 1e5F;
        texts[c] = fmt::format("{:.{}g}", value, isFixed ? 5 : 3);
    }
    return texts;
}

/// The number of each code of an 8-bit format, where the patch has more numbers than there are codes. Else empty.
std::vector<std::string> textsOfCodes(const TexelPatch& patch)
{
    const auto channels = static_cast<size_t>(patch.format.channels());
    std::vector<std::string> texts;
    if (patch.format.plane(0).bytes == channels && patch.format.encoding() != Encoding::Unorm1010102 &&
        patch.texels.size() * channels > 256) {
        const Format single(patch.format.encoding(), 1);
        for (std::uint32_t code = 0; code < 256; ++code)
            texts.push_back(numberTexts(single, {{code}})[0]);
    }
    return texts;
}

void addTexelNumbers(const TexelPatch& patch, const Tags& tags, const texel::Panel& panel, double pixelRatio,
                     const Frame& frame, Annotations& annotations)
{
    const Region& region = patch.region;
    const int channels = patch.format.channels();
    const int colors = tags.colorChannels(patch.format);
    const std::vector<std::string> ofCodes = textsOfCodes(patch);
    const size_t before = annotations.labels.size();
    annotations.labels.resize(before + patch.texels.size() * channels);
    // Looking texts up is less work than waking other threads.
    const size_t texelsPerTask = ofCodes.empty() ? 512 / channels : patch.texels.size();
    parallelFor(patch.texels.size(), texelsPerTask, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) {
            const size_t row = index / region.size.width;
            const size_t image = row / region.size.height;
            const auto middle = [](size_t place) { return static_cast<float>(place) + 0.5F; };
            const ScreenPoint center =
                pointAt(panel, {middle(region.x + index % region.size.width),
                                middle(region.y + row % region.size.height), middle(region.z + image)});
            const std::array<texel::Pixel, 4> inks = inksOn(frame, panel, center);
            const texel::Bits& bits = patch.texels[index];
            const std::vector<std::string> own =
                ofCodes.empty() ? shortTexts(patch.format, bits) : std::vector<std::string>();
            for (int c = 0; c < channels; ++c) {
                Annotations::Label& label = annotations.labels[before + index * channels + c];
                label.text = ofCodes.empty() ? own[c] : ofCodes[bits[0] >> 8 * c & 255];
                label.at = {center.x, center.y + (c - (channels - 1) / 2.0) * Annotations::kNumberHeight * pixelRatio};
                label.anchor = Annotations::Label::Center;
                label.style = Annotations::Label::Number;
                label.color = inks[colors > 1 && c < colors ? c : 3];
            }
        }
    });
}

/// The annotations of a composition's own layer, with those that depend on its values.
Result<Annotations> annotateLayer(std::span<const Texture> sources, const Composition& composition, const Frame& frame,
                                  Device& device)
{
    const Layer& layer = composition.layer();
    const Format plain = layer.difference ? differenceFormat() : sources[layer.source].array->format().decoded();
    const ScreenPoint room = roomForNumbers(plain, composition.pixelRatio);
    Annotations annotations;
    for (const texel::Panel& panel : layer.panels) {
        if (composition.plot) {
            TB_TRY(plotCurve(sources, composition, device, annotations));
        } else if (panel.projection == texel::Projection::Flat) {
            if (panel.texelsPerPixelX * 24 * composition.pixelRatio <= 1)
                addTexelGrid(panel, annotations);
            if (composition.showsStoredTexels && hasFlowArrows(layer.tone, panel, composition.pixelRatio))
                addFlowArrows(TB_TRY(readShownTexels(sources, layer, visiblePart(panel), device)), layer.tone, panel,
                              annotations);
            if (composition.showsStoredTexels && panel.texelsPerPixelX * room.x <= 1 &&
                panel.texelsPerPixelY * room.y <= 1) {
                const TexelPatch patch = TB_TRY(readShownTexels(sources, layer, visiblePart(panel), device));
                addTexelNumbers(patch, shownTags(sources, layer), panel, composition.pixelRatio, frame, annotations);
            }
        }
    }
    // The legend's plate is painted before any label, so the numbers under it are left out.
    std::erase_if(annotations.labels, [&](const Annotations::Label& label) {
        return std::ranges::any_of(
            composition.annotations.swatches, [&, reach = room.x / 3](const Annotations::Swatch& plate) {
                return label.at.x > plate.area.left - reach && label.at.x < plate.area.right + reach &&
                       label.at.y > plate.area.top && label.at.y < plate.area.bottom;
            });
    });
    annotations.append(composition.annotations);
    return annotations;
}

/// The line between the two sides of a wipe, and their letters.
void addWipeEdge(double x, const Composition& composition, Annotations& annotations)
{
    const double height = composition.scene.height;
    const double gap = 6 * composition.pixelRatio;
    for (const auto& [color, width] : {std::pair(0xc8000000, 3.0), std::pair(0xffffffff, 1.0)})
        annotations.lines.push_back({{{x + 0.5, 0}, {x + 0.5, height}}, color, width});
    annotations.labels.push_back({"A", {x - gap, height / 2}, Annotations::Label::Right});
    annotations.labels.push_back({"B", {x + 1 + gap, height / 2}, Annotations::Label::Left});
}

} // namespace

double zoomForNumbers(Format format, size_t level, double pixelRatio)
{
    const ScreenPoint room = roomForNumbers(format.decoded(), pixelRatio);
    return 1.1 * std::max(room.x, room.y) / std::exp2(level);
}

Result<DrawnView> drawView(std::span<const Texture> sources, const Composition& composition, Device& device,
                           const Progress& progress)
{
    std::vector<Array*> arrays(sources.size());
    std::ranges::transform(sources, arrays.begin(), [](const Texture& source) { return source.array.get(); });
    DrawnView drawn;
    drawn.frame = TB_TRY(device.draw(arrays, composition.scene, progress));
    drawn.annotations = TB_TRY(annotateLayer(sources, composition, drawn.frame, device));
    for (const Composition& later : composition.laterLayers) {
        if (later.layer().overlay) {
            drawn.annotations.append(later.annotations);
            continue;
        }
        const int edge = later.layer().left;
        const Annotations own = TB_TRY(annotateLayer(sources, later, drawn.frame, device));
        drawn.annotations = drawn.annotations.within(0, edge);
        drawn.annotations.append(own.within(edge, composition.scene.width));
        addWipeEdge(edge, composition, drawn.annotations);
    }
    return drawn;
}

Result<DrawnView> drawView(const Texture& texture, const Composition& composition, Device& device)
{
    return drawView(std::span(&texture, 1), composition, device);
}

} // namespace tb
