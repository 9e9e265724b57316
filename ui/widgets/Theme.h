#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

namespace tb::ui {

enum class Theme : std::uint8_t { Dark, Light };
enum class Severity : std::uint8_t { Note, Success, Error, Warning };

void applyTheme(Theme theme);

/// Readable as text on the current theme's window color.
QColor severityColor(Severity severity);
/// The same, translucent, to put behind text.
inline QColor severityTint(Severity severity, int alpha = 70)
{
    QColor color = severityColor(severity);
    color.setAlpha(alpha);
    return color;
}
/// Behind the picture.
QColor canvasColor();
QFont numberFont();

/// A line drawing from resources/icons, in the current text color at any size.
QIcon themedIcon(const char* name);

} // namespace tb::ui
