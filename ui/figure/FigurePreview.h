#pragma once

#include <QImage>
#include <QWidget>

namespace tb::ui {

/// Shows a picture as large as it fits.
class FigurePreview : public QWidget {
    Q_OBJECT

public:
    FigurePreview();

    const QImage& picture() const { return m_picture; }
    void setPicture(const QImage& picture);
    QSize sizeHint() const override { return {680, 480}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QImage m_picture;
};

} // namespace tb::ui
