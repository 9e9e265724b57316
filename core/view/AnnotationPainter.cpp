#include "view/AnnotationPainter.h"

#include <QFontDatabase>
#include <QGlyphRun>
#include <QPainter>
#include <QRawFont>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace tb {
namespace {

void paintLabel(QPainter& painter, const Annotations::Label& label, QPointF at)
{
    QString text = QString::fromStdString(label.text);
    if (label.style == Annotations::Label::Tag)
        text.replace('-', u'−');
    QRectF box(at + QPointF(3, 3),
               QSizeF(painter.fontMetrics().horizontalAdvance(text), painter.fontMetrics().height()));
    if (label.style == Annotations::Label::Tag)
        box.adjust(0, 0, 8, 2);
    if (label.anchor != Annotations::Label::TopLeft)
        box.moveCenter(at + QPointF(label.anchor == Annotations::Label::Center
                                        ? 0
                                        : box.width() / (label.anchor == Annotations::Label::Left ? 2 : -2),
                                    0));
    if (label.style == Annotations::Label::Tag) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0, 0, 0, 200));
        painter.drawRoundedRect(box, 3, 3);
    }
    painter.setPen(QColor::fromRgba(label.color));
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
}

/// Paints centered numbers as paintLabel() does. A frame has thousands, too many to lay out one by one, and their
/// characters need no shaping.
class NumberPainter {
public:
    explicit NumberPainter(const QFont& font)
        : m_font(QRawFont::fromFont(font)), m_baseline(QFontMetricsF(font).ascent() - QFontMetricsF(font).height() / 2)
    {
        const QString characters = QString::fromLatin1(kCharacters.data(), kCharacters.size());
        m_glyphs = m_font.glyphIndexesForString(characters);
        m_advances = m_font.advancesForGlyphIndexes(m_glyphs);
    }

    bool canPaint(const Annotations::Label& label) const
    {
        return label.style == Annotations::Label::Number && label.anchor == Annotations::Label::Center &&
               static_cast<size_t>(m_glyphs.size()) == kCharacters.size() && !m_glyphs.contains(0U) &&
               label.text.find_first_not_of(kCharacters) == std::string::npos;
    }

    void add(const Annotations::Label& label, QPointF center)
    {
        auto& [glyphs, positions] = m_runs[label.color];
        QPointF pen = center + QPointF(0, m_baseline);
        for (const char character : label.text)
            pen.rx() -= m_advances[kCharacters.find(character)].x() / 2;
        // Qt starts a line of text at a whole 64th.
        pen = QPointF(std::trunc(pen.x() * 64), std::trunc(pen.y() * 64)) / 64;
        for (const char character : label.text) {
            glyphs.append(m_glyphs[kCharacters.find(character)]);
            positions.append(pen);
            pen.rx() += m_advances[kCharacters.find(character)].x();
        }
    }

    /// Paints what was added since the last call.
    void flush(QPainter& painter)
    {
        for (const auto& [color, placed] : std::exchange(m_runs, {})) {
            QGlyphRun run;
            run.setRawFont(m_font);
            run.setGlyphIndexes(placed.first);
            run.setPositions(placed.second);
            painter.setPen(QColor::fromRgba(color));
            painter.drawGlyphRun({}, run);
        }
    }

private:
    static constexpr std::string_view kCharacters = "0.123456789-+enaif";

    QRawFont m_font;
    double m_baseline; ///< Below the center.
    QList<quint32> m_glyphs;
    QList<QPointF> m_advances;
    std::map<texel::Pixel, std::pair<QList<quint32>, QList<QPointF>>> m_runs;
};

void paintLabels(QPainter& painter, const std::vector<Annotations::Label>& labels, double pixelRatio)
{
    QFont numbers = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    numbers.setFamilies({numbers.family(), "DejaVu Sans Mono"});
    numbers.setPixelSize(kSmallFontPixels);
    const QFont usual = painter.font();
    painter.setRenderHint(QPainter::Antialiasing);
    NumberPainter numberPainter(numbers);
    for (const Annotations::Label& label : labels) {
        const QPointF at = QPointF(label.at.x, label.at.y) / pixelRatio;
        if (numberPainter.canPaint(label)) {
            numberPainter.add(label, at);
            continue;
        }
        numberPainter.flush(painter);
        painter.setFont(label.style == Annotations::Label::Number ? numbers : usual);
        paintLabel(painter, label, at);
    }
    numberPainter.flush(painter);
}

} // namespace

QRectF toPainterUnits(const ScreenRect& area, double pixelRatio)
{
    // Qt is slow on, or fails at, shapes that reach millions of pixels beyond the window.
    const auto near = [&](double position) { return std::clamp(position / pixelRatio, -100.0, 20000.0); };
    return {QPointF(near(area.left), near(area.top)), QPointF(near(area.right), near(area.bottom))};
}

void paintAnnotations(QPainter& painter, const Annotations& annotations, double pixelRatio)
{
    painter.save();
    for (const Annotations::Swatch& swatch : annotations.swatches)
        painter.fillRect(toPainterUnits(swatch.area, pixelRatio), QColor::fromRgba(swatch.color));
    for (const Annotations::Line& line : annotations.lines) {
        QPolygonF points;
        for (const ScreenPoint& point : line.points)
            points << QPointF(point.x, point.y) / pixelRatio;
        // Smoothing a curve of thousands of steep strokes would take seconds, as would joining them.
        painter.setRenderHint(QPainter::Antialiasing, points.size() < 600);
        painter.setPen(QPen(QColor::fromRgba(line.color), points.size() < 600 ? line.width : 0,
                            line.isDashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));
        painter.drawPolyline(points);
    }
    if (!annotations.labels.empty())
        paintLabels(painter, annotations.labels, pixelRatio);
    painter.restore();
}

} // namespace tb
