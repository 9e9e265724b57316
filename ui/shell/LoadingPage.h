#pragma once

#include "ui/state/Session.h"

#include <QWidget>

namespace tb::ui {

/// Where the canvas will be, while a large array loads: its first picture, under a line that says so.
class LoadingPage : public QWidget {
    Q_OBJECT

public:
    explicit LoadingPage(Session& session);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Session& m_session;
    QWidget* m_caption;
};

} // namespace tb::ui
