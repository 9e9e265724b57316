#include "ui/widgets/Controls.h"

#include "ui/widgets/Theme.h"

#include <QAction>
#include <QHBoxLayout>
#include <QPainter>
#include <QSplitter>

namespace tb::ui {

QLabel* plainLabel(const char* objectName)
{
    auto* label = named(new QLabel, objectName);
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    return label;
}

void setProblemText(QLabel* label, const QString& text, bool isProblem)
{
    QPalette palette;
    if (isProblem)
        palette.setColor(QPalette::WindowText, severityColor(Severity::Error));
    label->setPalette(palette);
    label->setText(text);
}

void showInColor(QLabel* label, const QString& text, Severity severity)
{
    QPalette palette;
    palette.setColor(QPalette::WindowText, severityColor(severity));
    label->setPalette(palette);
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QSpinBox* countBox(const char* objectName, const QString& name, int least, int value)
{
    auto* box = named(new QSpinBox, objectName, name);
    // Far above any limit: the validator explains a limit better than a box that refuses a digit.
    box->setRange(least, 99'999'999);
    box->setValue(value);
    box->setToolTip(name);
    return box;
}

QToolButton* iconButton(const char* objectName, const char* icon, const QString& name)
{
    auto* button = named(new QToolButton, objectName, name);
    button->setIcon(themedIcon(icon));
    button->setToolTip(name);
    button->setAutoRaise(true);
    return button;
}

QWidget* row(std::initializer_list<QWidget*> widgets)
{
    auto* holder = new QWidget;
    auto* layout = new QHBoxLayout(holder);
    layout->setContentsMargins({});
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return holder;
}

void layOutBarOverSplit(QWidget* panel, QWidget* bar, QWidget* wide, QWidget* narrow)
{
    auto* split = new QSplitter;
    split->addWidget(wide);
    split->addWidget(narrow);
    split->setSizes({2000, 1000});
    split->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(bar);
    layout->addWidget(split, 1);
}

void enableUnless(QObject* control, const QString& whyNot)
{
    if (!control->property("usualToolTip").isValid())
        control->setProperty("usualToolTip", control->property("toolTip"));
    control->setProperty("enabled", whyNot.isEmpty());
    control->setProperty("toolTip", whyNot.isEmpty() ? control->property("usualToolTip") : whyNot);
}

void TintedBar::setSeverity(Severity severity)
{
    m_severity = severity;
    update();
}

void TintedBar::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().window());
    painter.fillRect(rect(), severityTint(m_severity, 40));
    painter.fillRect(0, 0, 4, height(), severityColor(m_severity));
}

ElidedLabel::ElidedLabel(const char* objectName)
{
    setObjectName(objectName);
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                            fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

} // namespace tb::ui
