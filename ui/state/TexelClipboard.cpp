#include "ui/state/TexelClipboard.h"

#include "edits/Clipboard.h"
#include "io/Encoder.h"
#include "pixels/PixelWork.h"
#include "ui/widgets/QtText.h"
#include "view/Tones.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QUuid>

namespace tb::ui {
namespace {

constexpr auto kClipMimeType = "application/x-texelbench-clip";

/// The region's first image for other programs: a picture with its alpha, and data as it is shown.
Result<QImage> pictureOf(const Texture& texture, Region region, const ViewSettings& view, Device& device,
                         Progress& progress)
{
    constexpr size_t kLongestSide = 8192;
    region.size = {std::min(region.size.width, kLongestSide), std::min(region.size.height, kLongestSide), 1};
    const texel::Int3 size = forKernels(region.size);
    const Format format = texture.array->format();
    if (view.range || view.colorMap != ColorMap::None) {
        Scene scene{size.x, size.y, 0, toneFor(format, texture.tags, view, 1), {}, {texture.tags.yuvColor()}};
        scene.panels.push_back({.area = {0, 0, size.x, size.y},
                                .level = static_cast<int>(region.level),
                                .size = forKernels(texture.descriptor().levelExtent(region.level)),
                                .image = static_cast<int>(region.z),
                                .firstColumn = static_cast<int>(region.x),
                                .firstRow = static_cast<int>(region.y)});
        return toImage(TB_TRY(device.draw(*texture.array, scene))).copy();
    }
    PixelWork work(device, progress);
    const ArrayPtr bytes = TB_TRY(work.temporary({}, region.size));
    const Tags shown =
        isShownAsLight(format, texture.tags) ? withAlpha(asSrgb(texture.tags), Alpha::Straight) : texture.tags;
    TB_TRY(work.transform({texture.array.get(), region}, wholeLevel(*bytes), {texture.tags, {.normalize = true}, shown},
                          texture.tags.upright()));
    QImage picture(size.x, size.y, QImage::Format_RGBA8888);
    TB_TRY(device.readBack(wholeLevel(*bytes), std::as_writable_bytes(std::span(picture.bits(), picture.sizeInBytes())),
                           {.logged = false}));
    return picture;
}

} // namespace

void TexelClipboard::copy(const OpenArray& array)
{
    const auto work = [texture = array.texture(), region = array.selection().value_or(array.shownRegion()),
                       view = array.view(),
                       store = m_store](Device& device, Progress& progress) -> Result<std::pair<Snapshot, QImage>> {
        Snapshot clip = TB_TRY(copyRegion(texture, region, *store, device, progress));
        QImage picture = TB_TRY(pictureOf(texture, region, view, device, progress));
        return std::pair(std::move(clip), std::move(picture));
    };
    m_jobs.run(array.worker(), tr("Copying"), this, work, [this](const std::pair<Snapshot, QImage>& copied) {
        m_clip = copied.first;
        m_token = QUuid::createUuid().toByteArray();
        auto* data = new QMimeData;
        data->setImageData(copied.second);
        data->setData(kClipMimeType, m_token);
        QGuiApplication::clipboard()->setMimeData(data);
    });
}

Result<Snapshot> TexelClipboard::contents() const
{
    const QClipboard* clipboard = QGuiApplication::clipboard();
    if (const QMimeData* data = clipboard->mimeData();
        data != nullptr && !m_token.isEmpty() && data->data(kClipMimeType) == m_token)
        return m_clip;
    const QImage picture = clipboard->image().convertToFormat(QImage::Format_RGBA8888);
    if (picture.isNull())
        return failWith(ErrorKind::BadArgument, TexelClipboard::tr("The clipboard holds no picture."));
    const Descriptor descriptor =
        Descriptor::of(Shape::TwoD, {static_cast<size_t>(picture.width()), static_cast<size_t>(picture.height()), 1}, 1,
                       {}, flag::kSurface);
    HostBuffer bytes = TB_TRY(HostBuffer::allocate(picture.sizeInBytes()));
    std::memcpy(bytes.data(), picture.constBits(), bytes.size());
    SpillBufferPtr kept = TB_TRY(m_store->keep(std::move(bytes)));
    return Snapshot{descriptor, pictureTags(), {{wholeLevel(descriptor), std::move(kept)}}};
}

void TexelClipboard::paste(OpenArray& array) const
{
    const Result<Snapshot> clip = contents();
    if (!clip) {
        Q_EMIT m_jobs.failed(clip.error());
        return;
    }
    Region place = array.shownRegion();
    const Extent size = clip->descriptor.levelExtent(0);
    if (size.width < place.size.width || size.height < place.size.height)
        place = array.selection().value_or(array.pin() ? array.pin()->region() : place);
    array.edits().apply(pasteEdit(*clip, place));
}

} // namespace tb::ui
