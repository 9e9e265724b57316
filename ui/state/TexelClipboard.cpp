#include "ui/state/TexelClipboard.h"

#include "edits/Clipboard.h"
#include "edits/FileEdits.h"
#include "engine/jobs/LayerJobs.h"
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

bool showsWholeCube(const Pane& pane)
{
    return viewModeRow(pane.view().mode).subject == ViewSubject::OneCube && !pane.selection();
}

/// The chosen image, or all of its cube.
EditPart shownLayerPart(const Pane& pane, bool isWholeCube)
{
    EditPart part = partOfImage(pane.descriptor(), pane.shownRegion().z);
    part.level = partOfLevel(pane.view().level).level;
    if (isWholeCube)
        part.face.reset();
    return part;
}

} // namespace

void TexelClipboard::copy(const Pane& pane)
{
    const bool isWholeLayer = !pane.selection() && pane.descriptor().depth > 0;
    const auto keep = [this, isWholeLayer](const CopiedTexels& copied) {
        m_clip = copied.exact;
        m_isWholeLayer = isWholeLayer;
        m_token = QUuid::createUuid().toByteArray();
        auto* data = new QMimeData;
        data->setImageData(copied.picture);
        data->setData(kClipMimeType, m_token);
        QGuiApplication::clipboard()->setMimeData(data);
    };
    Region region = pane.selection().value_or(pane.shownRegion());
    if (showsWholeCube(pane))
        region = wholeImages(pane.descriptor(), region.level, region.z - region.z % kFaces, kFaces);
    if (isWholeLayer)
        m_session.run(pane.array().target(), CopyLayer{region, pane.valueView()}, tr("Copying"), &m_session, keep);
    else
        m_session.run(pane.array().target(), CopyTexels{region, pane.valueView()}, tr("Copying"), &m_session, keep);
}

bool TexelClipboard::holdsOurTexels() const
{
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    return data != nullptr && !m_token.isEmpty() && data->data(kClipMimeType) == m_token;
}

Result<Snapshot> TexelClipboard::contents() const
{
    if (holdsOurTexels())
        return m_clip;
    const QImage picture = QGuiApplication::clipboard()->image().convertToFormat(QImage::Format_RGBA8888);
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

bool TexelClipboard::paste(const Pane& pane) const
{
    const Result<Snapshot> clip = contents();
    if (!clip) {
        m_session.tell(clip.error());
        return true;
    }
    Region place = pane.shownRegion();
    const Extent size = clip->descriptor.levelExtent(0);
    const bool isSmaller = size.width < place.size.width || size.height < place.size.height;
    const bool isLarger = size.width > place.size.width || size.height > place.size.height;
    const bool holdsCube = isCube(clip->descriptor.shape());
    const bool isWholeLayer = holdsOurTexels() && m_isWholeLayer;
    if (holdsCube && (isSmaller || isLarger || !showsWholeCube(pane)))
        return false;
    if (isWholeLayer && !isSmaller && !isLarger) {
        pane.array().apply(loadingEdit(*clip, {}, shownLayerPart(pane, holdsCube)));
        return true;
    }
    const bool isAimed = pane.selection() || (pane.pin() && !isLarger);
    const bool mayBeLayer = (isWholeLayer && pane.descriptor().depth > 0) ||
                            (showsWholeCube(pane) && (isLarger || looksLikeCubes(clip->descriptor)));
    if (mayBeLayer && !isAimed)
        return false;
    if (isSmaller)
        place = pane.selection().value_or(pane.pin() ? pane.pin()->region() : place);
    pane.array().apply(PasteEdit{*clip, place});
    return true;
}

} // namespace tb::ui
