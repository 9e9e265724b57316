#include "ui/canvas/Overlay.h"

#include "ui/widgets/QtText.h"

#include <QPainter>

namespace tb::ui {

void paintLabels(QPainter& painter, const Composition& composition, double pixelRatio)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const ViewLabel& label : composition.labels) {
        const QString text = toQt(label.text).replace('-', u'−');
        QRectF box(QPointF(label.x, label.y) / pixelRatio + QPointF(3, 3),
                   painter.fontMetrics().size(0, text) + QSize(8, 2));
        if (label.centered)
            box.moveCenter(QPointF(label.x, label.y) / pixelRatio);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 150));
        painter.drawRoundedRect(box, 3, 3);
        painter.setPen(Qt::white);
        painter.drawText(box, Qt::AlignCenter, text);
    }
    painter.restore();
}

} // namespace tb::ui
