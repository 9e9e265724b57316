#include "ui/canvas/PaneTitle.h"

#include "ui/state/ShownContents.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QHBoxLayout>
#include <QPainter>

namespace tb::ui {

PaneTitle::PaneTitle(Session& session, size_t index, QWidget* parent)
    : QWidget(parent), m_session(session), m_index(index)
{
    setObjectName(QStringLiteral("paneTitle%1").arg(index + 1));
    QToolButton* closer = iconButton(qPrintable(QStringLiteral("closePane%1").arg(index + 1)), "close",
                                     tr("Close pane %1. The array stays open.").arg(index + 1));
    closer->setIconSize({12, 12});
    closer->setFixedSize(QSize(1, 1) * sizeHint().height());
    closer->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addStretch();
    layout->addWidget(closer);
    connect(closer, &QToolButton::clicked, this, [this] { m_session.panes().remove(m_index); });
    connect(&session, &Session::stateChanged, this, &PaneTitle::refresh);
}

QSize PaneTitle::sizeHint() const
{
    return {100, fontMetrics().height() + 5};
}

void PaneTitle::refresh()
{
    const PaneLayout& layout = m_session.panes();
    if (m_index >= layout.all().size() || layout.all().size() < 2)
        return;
    const Pane& pane = *layout.all()[m_index];
    QString title = paneTitle(layout, pane);
    if (&pane.array() == m_session.comparisons().reference())
        title = tr("%1 (reference)").arg(title);
    const bool isActive = &pane == layout.active();
    if (title == m_title && isActive == m_isActive)
        return;
    m_title = title;
    m_isActive = isActive;
    setToolTip(asPlainTooltip(title));
    setAccessibleName(title);
    update();
}

void PaneTitle::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    QColor tint = palette().color(m_isActive ? QPalette::Highlight : QPalette::WindowText);
    tint.setAlpha(m_isActive ? 120 : 18);
    painter.fillRect(rect(), tint);
    QRect area = rect().adjusted(6, 0, -height(), 0);
    painter.setPen(palette().color(m_isActive ? QPalette::WindowText : QPalette::PlaceholderText));
    painter.drawText(area, Qt::AlignVCenter, QString::number(m_index + 1));
    area.setLeft(area.left() + fontMetrics().horizontalAdvance("00"));
    painter.setPen(palette().color(QPalette::WindowText));
    painter.drawText(area, Qt::AlignVCenter, fontMetrics().elidedText(m_title, Qt::ElideMiddle, area.width()));
}

void PaneTitle::mousePressEvent(QMouseEvent* /*event*/)
{
    m_session.panes().activate(m_index);
}

} // namespace tb::ui
