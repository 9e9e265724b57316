#include "ui/figure/FigurePreview.h"

#include <QPainter>

namespace tb::ui {

FigurePreview::FigurePreview()
{
    setMinimumSize(320, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigurePreview::setPicture(const QImage& picture)
{
    m_picture = picture;
    update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    // A gray on which both white and dark show their edges.
    painter.fillRect(rect(), QColor(0x5c, 0x60, 0x66));
    if (m_picture.isNull())
        return;
    const double ratio = devicePixelRatioF();
    QImage scaled = m_picture.scaled((size() - QSize(16, 16)) * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    scaled.setDevicePixelRatio(ratio);
    const QSize around = size() - scaled.deviceIndependentSize().toSize();
    painter.drawImage(around.width() / 2, around.height() / 2, scaled);
}

} // namespace tb::ui
