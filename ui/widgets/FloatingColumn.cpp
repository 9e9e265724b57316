#include "ui/widgets/FloatingColumn.h"

#include <QEvent>
#include <QVBoxLayout>

namespace tb::ui {

FloatingColumn::FloatingColumn(QWidget* parent, const QList<QWidget*>& hosts, const QList<QWidget*>& bars)
    : QWidget(parent), m_hosts(hosts)
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    for (QWidget* bar : bars)
        column->addWidget(bar);
    for (QWidget* host : hosts)
        host->installEventFilter(this);
}

bool FloatingColumn::event(QEvent* event)
{
    if (event->type() == QEvent::LayoutRequest)
        place();
    return QWidget::event(event);
}

bool FloatingColumn::eventFilter(QObject* /*watched*/, QEvent* event)
{
    // Later, when the widgets around the host have their places too.
    if (const QEvent::Type type = event->type(); type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide)
        QMetaObject::invokeMethod(this, &FloatingColumn::place, Qt::QueuedConnection);
    return false;
}

void FloatingColumn::place()
{
    const auto host = std::ranges::find_if(m_hosts, &QWidget::isVisible);
    if (host == m_hosts.end())
        return;
    constexpr int kMargin = 8;
    const QRect room =
        QRect((*host)->mapTo(parentWidget(), QPoint()), (*host)->size()).adjusted(kMargin, kMargin, -kMargin, -kMargin);
    const int height = std::clamp(layout()->totalHeightForWidth(room.width()), 0, std::max(room.height(), 0));
    setGeometry(room.left(), room.bottom() + 1 - height, room.width(), height);
    raise();
}

} // namespace tb::ui
