#pragma once

#include <QCoreApplication>
#include <QWidget>

namespace tb::ui {

/// Where the canvas will be, while nothing is open: a drop target and the ways to begin.
class WelcomePage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(WelcomePage)

public:
    WelcomePage(const QList<QAction*>& starts, const QList<QAction*>& samples);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace tb::ui
