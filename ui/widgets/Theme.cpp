#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>
#include <QToolTip>

namespace tb::ui {
namespace {

bool themeIsDark()
{
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
}

/// Fusion, with room between table columns and check boxes that can be seen on a dark window.
class WorkbenchStyle final : public QProxyStyle {
public:
    WorkbenchStyle() : QProxyStyle("Fusion") {}

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_FocusFrameHMargin || metric == PM_HeaderMargin
                   ? 4
                   : QProxyStyle::pixelMetric(metric, option, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override
    {
        // A plain drop-down list scrolls; Fusion's would be taller than the screen for the formats.
        const bool off = hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup;
        return off ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if ((element == PE_PanelButtonTool || element == PE_PanelButtonCommand) && option->state.testFlag(State_On)) {
            QColor lit = option->palette.color(QPalette::Active, QPalette::Highlight);
            // A disabled button's gray text would vanish on the full color.
            lit.setAlpha(!option->state.testFlag(State_Enabled) ? 40 : themeIsDark() ? 190 : 90);
            painter->fillRect(option->rect.adjusted(1, 1, -1, -1), lit);
        }
        if (element == PE_IndicatorCheckBox && !option->state.testFlag(State_HasFocus)) {
            painter->save();
            painter->setPen(option->palette.color(QPalette::Disabled, QPalette::Text));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

class ThemedIconEngine final : public QIconEngine {
public:
    explicit ThemedIconEngine(QByteArray svg) : m_svg(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QColor color = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::ButtonText);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", color.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

    QIconEngine* clone() const override { return new ThemedIconEngine(m_svg); }

private:
    QByteArray m_svg;
};

} // namespace

void applyTheme(Theme theme)
{
    const auto pick = [theme](QRgb dark, QRgb light) { return QColor(theme == Theme::Dark ? dark : light); };
    QPalette palette(pick(0x383b42, 0xf2f3f5), pick(0x2b2d33, 0xeceef1));
    palette.setColor(QPalette::Base, pick(0x212328, 0xffffff));
    palette.setColor(QPalette::AlternateBase, pick(0x272a30, 0xf5f6f8));
    palette.setColor(QPalette::ToolTipBase, pick(0x3d4149, 0xffffff));
    palette.setColor(QPalette::Highlight, pick(0x2f6fd0, 0x2f6fd0));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, pick(0x9aa0ab, 0x626873));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, pick(0xe4e6ea, 0x1c1e22));
        palette.setColor(QPalette::Disabled, role, pick(0x757a84, 0x989da6));
    }
    QApplication::setStyle(new WorkbenchStyle);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QColor severityColor(Severity severity)
{
    switch (severity) {
    case Severity::Success: return {themeIsDark() ? 0x6fd083U : 0x1a7431U};
    case Severity::Warning: return {themeIsDark() ? 0xf0c060U : 0x8a5a00U};
    case Severity::Error: return {themeIsDark() ? 0xff8878U : 0xb92318U};
    default: return {themeIsDark() ? 0x7db2ffU : 0x1f5ab5U};
    }
}

QColor canvasColor()
{
    return {themeIsDark() ? 0x191a1eU : 0xcfd2d8U};
}

QFont numberFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setFamilies({font.family(), "DejaVu Sans Mono"});
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QIcon themedIcon(const char* name)
{
    QFile file(QStringLiteral(":/icons/%1.svg").arg(name));
    return QIcon(new ThemedIconEngine(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()));
}

} // namespace tb::ui
