#include "ui/shell/WelcomePage.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QAction>
#include <QPainter>
#include <QVBoxLayout>

namespace tb::ui {

WelcomePage::WelcomePage(const QList<QAction*>& starts, const QList<QAction*>& samples)
{
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    const auto addText = [&](const QString& text) {
        auto* label = new QLabel(text);
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        layout->addWidget(label);
        return label;
    };
    const auto addButtons = [&](const QList<QAction*>& actions) {
        auto* buttons = new QHBoxLayout;
        buttons->addStretch();
        for (QAction* action : actions) {
            auto* button = named(new QToolButton, qPrintable(action->objectName() + "Button"));
            button->setDefaultAction(action);
            button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
            button->setIconSize({28, 28});
            button->setMinimumSize(fontMetrics().horizontalAdvance('m') * 11, 68);
            buttons->addWidget(button);
        }
        buttons->addStretch();
        layout->addLayout(buttons);
    };

    layout->addStretch();
    QLabel* heading = addText(tr("Drop images or a folder here"));
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.7);
    heading->setFont(large);
    addText(tr("One image, six faces, a cross, a panorama or a stack of slices"))
        ->setForegroundRole(QPalette::PlaceholderText);
    addButtons(starts);
    layout->addSpacing(14);
    addText(tr("Or try a sample"))->setForegroundRole(QPalette::PlaceholderText);
    addButtons(samples);
    layout->addStretch();
}

void WelcomePage::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Disabled, QPalette::Text), 1.2, Qt::DashLine));
    painter.drawRoundedRect(QRectF(rect()).adjusted(14, 14, -14, -14), 10, 10);
}

} // namespace tb::ui
