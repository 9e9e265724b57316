#include "view/OverlayPainter.h"

#include "base/ChildProcess.h"

#include <QFile>
#include <QFontDatabase>
#include <QGlyphRun>
#include <QGuiApplication>
#include <QImage>
#include <QPainter>
#include <QRawFont>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <map>
#include <utility>

namespace tb {
namespace {

constexpr int kSmallFontPixels = 11;
constexpr const char* kOffscreenFamily = "DejaVu Sans";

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

Result<std::unique_ptr<QGuiApplication>> startOffscreenGui()
{
    // Qt aborts the program in either case.
    if (QCoreApplication::instance() != nullptr)
        return fail(ErrorKind::WriteFailed, "Qt is already running without its GUI.");
    const auto hasPlugin = [](const QString& folder) { return QFile::exists(folder + "/platforms/libqoffscreen.so"); };
    if (std::ranges::none_of(QCoreApplication::libraryPaths(), hasPlugin))
        return fail(ErrorKind::WriteFailed, "Qt's offscreen platform plugin is not installed.");

    // Arguments outrank the environment, whose platform and theme may want a display. Qt keeps them, and edits the
    // list.
    static std::array<std::string, 5> words{"texelbench", "-platform", "offscreen", "-platformtheme", ""};
    static std::array<char*, words.size() + 1> list;
    static int count;
    std::ranges::transform(words, list.begin(), [](std::string& word) { return word.data(); });
    count = words.size();
    const std::string locale = std::setlocale(LC_ALL, nullptr);
    // Its warnings about a missing desktop session are no news on a server.
    const QtMessageHandler handler =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
            if (type == QtFatalMsg)
                fmt::print(stderr, "{}\n", text.toStdString());
        });
    auto gui = std::make_unique<QGuiApplication>(count, list.data());
    qInstallMessageHandler(handler);
    std::setlocale(LC_ALL, locale.c_str());
    return gui;
}

/// The tarball brings fonts for servers that have none.
Result<void> loadFonts()
{
    // Without any font, Qt still lists families, and draws a box for each letter.
    const auto canWrite = [] {
        const QRawFont font = QRawFont::fromFont(QFont(kOffscreenFamily));
        return font.isValid() && !font.fontTable("cmap").isEmpty() && font.supportsCharacter(QChar('0'));
    };
    if (canWrite())
        return {};
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(findCompanion("fonts"), ignored))
        QFontDatabase::addApplicationFont(QFile::decodeName(file.path().c_str()));
    if (!canWrite())
        return fail(ErrorKind::WriteFailed, "This machine has no font. Install one, such as fonts-dejavu-core.");
    return {};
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

Result<std::shared_ptr<void>> startText()
{
    std::shared_ptr<void> ownGui;
    if (qobject_cast<QGuiApplication*>(QCoreApplication::instance()) == nullptr)
        ownGui = TB_TRY(startOffscreenGui());
    TB_TRY(loadFonts());
    return ownGui;
}

QFont offscreenFont(int pixels)
{
    QFont font(kOffscreenFamily);
    font.setPixelSize(pixels > 0 ? pixels : kSmallFontPixels);
    return font;
}

Result<void> paintOffscreen(const Annotations& annotations, std::span<texel::Pixel> pixels, int width,
                            double pixelRatio)
{
    std::shared_ptr<void> text;
    if (!annotations.labels.empty())
        text = TB_TRY(attempting("draw the labels", startText()));
    QImage image(reinterpret_cast<uchar*>(pixels.data()), width, static_cast<int>(pixels.size()) / width,
                 QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(pixelRatio, pixelRatio);
    if (!annotations.labels.empty())
        painter.setFont(offscreenFont());
    paintAnnotations(painter, annotations, pixelRatio);
    return {};
}

} // namespace tb
