#include "ui/canvas/TexelPrompt.h"

#include "edits/Fill.h"
#include "engine/jobs/ViewJobs.h"
#include "measure/Readout.h"
#include "model/TexelText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QVBoxLayout>

namespace tb::ui {

TexelPrompt::TexelPrompt(Session& session, QWidget* canvas)
    : QFrame(canvas), m_session(session), m_value(named(new QLineEdit, "texelValue", tr("Texel value"))),
      m_hint(plainLabel("texelHint"))
{
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 40);
    m_value->setFont(numberFont());
    m_value->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(m_value);
    layout->addWidget(m_hint);
    connect(m_value, &QLineEdit::textEdited, this, &TexelPrompt::judge);
    connect(&session, &Session::currentChanged, this, &QWidget::hide);
    hide();
}

void TexelPrompt::openAt(QPoint texelCenter)
{
    OpenArray* array = m_session.current();
    m_texel = *m_session.pane()->pin();
    m_session.engine().peek(array->target(), ReadTexel{m_texel}, this,
                            [this, texelCenter, array = QPointer(array)](const Result<TexelReadout>& readout) {
                                if (!readout || !array || array != m_session.current())
                                    return;
                                m_value->setText(toQt(readout->exact));
                                m_value->selectAll();
                                judge();
                                const QRect room = parentWidget()->rect();
                                const int below = texelCenter.y() + 12;
                                move(std::max(std::min(texelCenter.x() - width() / 2, room.width() - width()), 0),
                                     below + 2 * height() < room.height() ? below : std::max(below - 24 - height(), 0));
                                show();
                                m_value->setFocus();
                            });
}

bool TexelPrompt::judge()
{
    const Descriptor& descriptor = m_session.current()->descriptor();
    const auto bits = parseTexel(descriptor.format.decoded(), m_value->text().toStdString());
    setProblemText(m_hint, toQt(bits ? placeText(descriptor, m_texel.level, m_texel.place) : bits.error().message()),
                   !bits);
    resize(width(), heightForWidth(width()));
    return bits.has_value();
}

void TexelPrompt::dismiss()
{
    parentWidget()->setFocus();
    hide();
}

bool TexelPrompt::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
        hide();
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress && key == Qt::Key_Escape) {
        dismiss();
    } else if (event->type() == QEvent::KeyPress && judge()) {
        m_session.current()->send(
            ApplyEdit{.edit = SetTexelEdit::at(m_texel.region(), m_value->text().toStdString()), .isQuiet = true});
        dismiss();
    }
    return true;
}

} // namespace tb::ui
