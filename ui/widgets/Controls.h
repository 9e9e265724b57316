#pragma once

// Small pieces that many panels and dialogs use.

#include "ui/widgets/Theme.h"
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace tb::ui {

/// Gives a widget the name that Help, the settings and tests know it by, and the one that screen readers say.
template <class Widget>
Widget* named(Widget* widget, const char* objectName, const QString& accessibleName = {})
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    return widget;
}

/// Wraps, can be selected, and never reads its text as HTML.
QLabel* plainLabel(const char* objectName);
/// Shows a label in the color of a problem, or as usual.
void setProblemText(QLabel* label, const QString& text, bool isProblem = true);

/// The label is hidden while its text is empty.
void showInColor(QLabel* label, const QString& text, Severity severity);
QSpinBox* countBox(const char* objectName, const QString& name, int least, int value);
QToolButton* iconButton(const char* objectName, const char* icon, const QString& name);
/// Its children side by side, without margins.
QWidget* row(std::initializer_list<QWidget*> widgets);
/// Fills a panel of the bottom dock: a bar, and below it two widgets that share the width, two to one at first.
void layOutBarOverSplit(QWidget* panel, QWidget* bar, QWidget* wide, QWidget* narrow);

/// Disables a widget or action with `whyNot` as its tooltip, or enables it if that is empty.
void enableUnless(QObject* control, const QString& whyNot);

/// Item data for scoped enums.
template <class Enum>
void addChoice(QComboBox* box, const QString& text, Enum value)
{
    box->addItem(text, static_cast<int>(value));
}
template <class Enum>
std::optional<Enum> choiceOf(const QComboBox* box)
{
    const QVariant data = box->currentData();
    return data.isValid() ? std::optional(static_cast<Enum>(data.toInt())) : std::nullopt;
}
template <class Enum>
void selectChoice(QComboBox* box, Enum value)
{
    box->setCurrentIndex(box->findData(static_cast<int>(value)));
}

/// The background of a message.
class TintedBar : public QWidget {
public:
    void setSeverity(Severity severity);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Severity m_severity = Severity::Note;
};

/// One line of plain text that shortens itself rather than widen the window.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* objectName);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace tb::ui
