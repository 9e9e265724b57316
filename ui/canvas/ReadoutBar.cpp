#include "ui/canvas/ReadoutBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"
#include "workflows/Readout.h"

#include <QGridLayout>

namespace tb::ui {

ReadoutBar::ReadoutBar(Session& session, Canvas& canvas)
    : m_session(session), m_canvas(canvas), m_place(new ElidedLabel("readoutPlace")),
      m_values(new ElidedLabel("readoutValues")), m_frame(new ElidedLabel("readoutFrame")),
      m_bits(new ElidedLabel("readoutBits"))
{
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(8, 3, 8, 3);
    layout->setVerticalSpacing(1);
    layout->addWidget(m_place, 0, 0);
    layout->addWidget(m_frame, 0, 1);
    layout->addWidget(m_values, 1, 0);
    layout->addWidget(m_bits, 1, 1);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 2);
    for (QLabel* label : {m_frame, m_bits}) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setForegroundRole(QPalette::PlaceholderText);
    }
    m_values->setFont(numberFont());
    m_bits->setFont(numberFont());
    connect(&canvas, &Canvas::hoverChanged, this, &ReadoutBar::refresh);
}

void ReadoutBar::refresh()
{
    const OpenArray* array = m_session.current();
    if (array == nullptr)
        return;
    const ViewSettings& view = m_canvas.shown().view;
    const QString scale = view.mode == ViewMode::LookAround
                              ? tr("%1° view").arg(view.fieldOfViewDegrees, 0, 'f', 0)
                              : tr("%1%").arg(view.zoom * std::exp2(view.level) * 100, 0, 'f', view.zoom < 0.1 ? 1 : 0);
    m_frame->setText(tr("%1 · frame %2 on %3")
                         .arg(scale, toQt(formatSeconds(m_canvas.frameSeconds())), toQt(array->worker().info().id)));

    const auto picked = m_canvas.hovered();
    if (!picked) {
        m_place->setText(tr("Point at a texel to read it. Drag to move, scroll to zoom."));
        m_values->clear();
        m_bits->clear();
        return;
    }
    m_session.jobs().request(
        array->worker(), this, this,
        [texture = array->texture(), at = *picked](Device& device) {
            return readTexel(texture, at.level, at.place, device);
        },
        [this](const Result<TexelReadout>& readout) {
            if (!m_canvas.hovered())
                return;
            m_place->setText(toQt(readout ? readout->place : readout.error().message()));
            m_values->setText(readout ? toQt(readout->labelledValues()) : QString());
            m_bits->setText(readout ? toQt(readout->bits) : QString());
        });
}

} // namespace tb::ui
