#include "engine/jobs/CaptureJobs.h"

#include "capture/LayoutChoices.h"
#include "engine/JobContext.h"
#include "tensor/Slice.h"

#include <set>

namespace tb {
namespace {

/// Red, green and blue of each pixel, row by row. With fewer than three channels, all are the first.
Result<std::vector<double>> sampleForPreview(const TensorSlice& slice, Extent size, QSize pixels)
{
    const ElementType type = slice.tensor.info().type;
    const size_t channels = std::max<size_t>(slice.slicing.channels.size(), 1);
    std::vector<double> values;
    for (int y = 0; y < pixels.height(); ++y) {
        const Region row{0, 0, y * size.height / pixels.height(), size.depth / 2, {size.width, 1, 1}};
        const HostBuffer elements = TB_TRY(readElements(slice, row));
        for (int x = 0; x < pixels.width(); ++x) {
            for (size_t color = 0; color < 3; ++color) {
                const size_t element = x * size.width / pixels.width() * channels + (channels < 3 ? 0 : color);
                values.push_back(
                    static_cast<double>(loadNumber(scalarOf(type), elements.data() + element * elementBytes(type))));
            }
        }
    }
    return values;
}

} // namespace

Result<OpenedCapture> ReadCapture::run(JobContext& /*context*/) const
{
    const CapturePtr capture = std::make_shared<const Capture>(TB_TRY(readCapture(folder)));
    OpenedCapture opened{capture, capture->summary(), capture->firstNan()};
    std::set<std::string_view> seen;
    for (const CaptureEvent& event : capture->events) {
        opened.hasFailures = opened.hasFailures || event.kind == CaptureEvent::Failure;
        if (event.kind == CaptureEvent::Launch && seen.insert(event.title).second)
            opened.kernels.push_back(event.title);
    }
    return opened;
}

Result<OpenedCapture> ChooseLayout::run(JobContext& context) const
{
    TB_TRY(attempting("keep the layout", chooseLayout(*capture, resource, layout)));
    return ReadCapture{capture->folder}.run(context);
}

Result<QImage> PreviewLayout::run(JobContext& /*context*/) const
{
    constexpr size_t kLongestRow = 65536;
    Notes unused;
    const Tensor tensor = TB_TRY(openBuffer(bytes, layout));
    const Slicing slicing = TB_TRY(chooseSlicing(layout.info(), {layout.axes}, {}, {}, unused));
    const TensorSlice slice{tensor, slicing};
    Extent size = slice.info().descriptor().levelExtent(0);
    size.width = std::min(size.width, kLongestRow);
    const double scale = side / static_cast<double>(std::max(size.width, size.height));
    // A lone row is drawn as a band.
    const QSize pixels(std::max(static_cast<int>(static_cast<double>(size.width) * scale), side / 10),
                       std::max(static_cast<int>(static_cast<double>(size.height) * scale), side / 10));
    const std::vector<double> values = TB_TRY(sampleForPreview(slice, size, pixels));

    std::vector<double> finite;
    std::ranges::copy_if(values, std::back_inserter(finite), [](double value) { return std::isfinite(value); });
    std::ranges::sort(finite);
    const double black = finite.empty() ? 0 : finite[finite.size() / 200];
    const double white = finite.empty() ? 1 : finite[finite.size() - 1 - finite.size() / 200];
    const auto level = [&](double value) {
        const double share = (value / 2 - black / 2) / (white / 2 - black / 2);
        return std::isnan(share) ? 128 : static_cast<int>(255 * std::clamp(share, 0.0, 1.0));
    };
    QImage image(pixels, QImage::Format_RGB32);
    for (int at = 0; at < pixels.width() * pixels.height(); ++at) {
        const double* rgb = &values[3 * at];
        image.setPixel(at % pixels.width(), at / pixels.width(),
                       std::isnan(rgb[0]) ? qRgb(255, 0, 255) : qRgb(level(rgb[0]), level(rgb[1]), level(rgb[2])));
    }
    return image;
}

Result<ElementHistory> FindElementHistory::run(JobContext& context) const
{
    return findHistory(*capture, resource, index, level, context.progress);
}

Result<std::shared_ptr<const ComparedRun>> CompareWithRun::run(JobContext& context) const
{
    const CapturePtr second = std::make_shared<const Capture>(TB_TRY(readSecondRun(secondFolder, *first)));
    RunComparison comparison =
        TB_TRY(attempting("compare the runs", compareRuns(*first, *second, tolerance, context.progress)));
    return std::make_shared<const ComparedRun>(ComparedRun{second, std::move(comparison)});
}

} // namespace tb
