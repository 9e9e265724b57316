#include "ui/import/ImportPreviews.h"

#include "model/DescriptorText.h"
#include "ui/state/Frames.h"
#include "ui/widgets/QtText.h"

#include <QBoxLayout>
#include <QStackedWidget>

namespace tb::ui {
namespace {

/// Of the slices that a selection keeps, the one at `index` alone.
Selection::Range selectedSlice(const Selection& selection, size_t index)
{
    const size_t step = selection.step.size() % 2 == 1 ? selection.step.back() : 1;
    const size_t slice = selection.slices.value_or(Selection::Range{}).first + index * step;
    return {slice, slice + 1};
}

} // namespace

ImportPreviews::ImportPreviews(Session& session, std::string device)
    : m_session(session), m_device(std::move(device)), m_pages(new QStackedWidget), m_faces(new FaceSlots),
      m_shown(countBox("previewed", tr("The slice, layer or cube to preview"), 0, 0))
{
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setFixedSize(m_faces->sizeHint());
    m_pages->addWidget(m_picture);
    m_pages->addWidget(m_faces);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_pages);
    layout->addWidget(m_shown, 0, Qt::AlignHCenter);
    layout->addStretch();
    m_shown->hide();
    connect(m_shown, &QSpinBox::valueChanged, this, [this] {
        if (m_plan)
            loadPicture();
    });
}

void ImportPreviews::showFaces(bool asFaces)
{
    m_pages->setCurrentIndex(asFaces ? 1 : 0);
}

void ImportPreviews::cancel()
{
    m_job.cancel();
    m_plan.reset();
    m_faces->forgetSeams();
}

void ImportPreviews::clear()
{
    cancel();
    m_faces->setPreviews({});
    m_picture->setText(tr("No preview"));
    m_shown->hide();
}

void ImportPreviews::load(const ImportRequest& request, const ImportPlan& plan)
{
    cancel();
    const Descriptor& descriptor = plan.descriptor;
    const size_t count = plan.grid || isProjection(plan.layout) ? layerCount(descriptor) : 1;
    m_shown->setMaximum(static_cast<int>(count) - 1);
    m_shown->setPrefix(toQt(capitalized(layerNoun(descriptor.shape()))) + ' ');
    m_shown->setSuffix(tr(" (0 to %1)").arg(count - 1));
    m_shown->setVisible(count > 1);
    m_request = request;
    m_plan = plan;
    if (m_pages->currentWidget() == m_faces)
        loadFaces();
    else
        loadPicture();
}

void ImportPreviews::loadFaces()
{
    m_job.run({.device = m_device}, PreviewCubes{m_request, *m_plan},
              [this](const Result<std::vector<CubePreview>>& cubes) {
                  cubes ? m_faces->setPreviews(*cubes) : showFailure(cubes.error());
              });
}

void ImportPreviews::loadPicture()
{
    const double ratio = devicePixelRatioF();
    PreviewImport asked{.request = m_request, .plan = *m_plan};
    asked.viewport = {qRound(m_picture->width() * ratio), qRound(m_picture->height() * ratio), ratio, 0,
                      canvasColor().rgb()};
    if (!m_shown->isHidden())
        asked.request.selection.slices = selectedSlice(m_request.selection, m_shown->value());
    if (m_picture->pixmap().isNull())
        m_picture->setText(tr("Loading the preview…"));
    m_job.run({.device = m_device}, asked, [this, ratio](const Result<ImportPreview>& preview) {
        if (!preview)
            return showFailure(preview.error());
        QImage picture = toImage(preview->frames.front()).copy();
        picture.setDevicePixelRatio(ratio);
        m_picture->setPixmap(QPixmap::fromImage(picture));
    });
}

void ImportPreviews::showFailure(const Error& error)
{
    if (error.kind == ErrorKind::DamagedFile)
        Q_EMIT foundDamage(toQt(error.message()));
    else
        m_picture->setText(tr("No preview. %1").arg(toQt(error.message())));
}

} // namespace tb::ui
