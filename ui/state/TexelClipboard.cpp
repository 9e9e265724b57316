#include "ui/state/TexelClipboard.h"

#include "edits/Clipboard.h"
#include "engine/jobs/ViewJobs.h"
#include "io/Encoder.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QUuid>

namespace tb::ui {
namespace {

constexpr auto kClipMimeType = "application/x-texelbench-clip";

} // namespace

void TexelClipboard::copy(const Pane& pane)
{
    const CopyTexels request{pane.selection().value_or(pane.shownRegion()), pane.view()};
    m_session.run(pane.array().target(), request, tr("Copying"), &m_session, [this](const CopiedTexels& copied) {
        m_clip = copied.exact;
        m_token = QUuid::createUuid().toByteArray();
        auto* data = new QMimeData;
        data->setImageData(copied.picture);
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

void TexelClipboard::paste(const Pane& pane) const
{
    const Result<Snapshot> clip = contents();
    if (!clip)
        return m_session.tell(clip.error());
    Region place = pane.shownRegion();
    const Extent size = clip->descriptor.levelExtent(0);
    if (size.width < place.size.width || size.height < place.size.height)
        place = pane.selection().value_or(pane.pin() ? pane.pin()->region() : place);
    pane.array().apply(PasteEdit{*clip, place});
}

} // namespace tb::ui
