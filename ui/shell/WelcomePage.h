#pragma once

#include <QCoreApplication>
#include <QWidget>
#include <functional>

namespace tb::ui {

class Commands;
class Session;

/// Where the canvas will be, while nothing is open: a drop target, and the manual's tasks, each with the commands that
/// begin it and a sample.
class WelcomePage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(WelcomePage)

public:
    using ShowPage = std::function<void(const QString& page)>;

    WelcomePage(Session& session, const Commands& commands, const ShowPage& showPage);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace tb::ui
