#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QWidget>

namespace tb::ui {

/// Above one of several panes: its number, what it shows, whether it is active, and a button that closes it.
class PaneTitle : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PaneTitle)

public:
    PaneTitle(Session& session, size_t index, QWidget* parent);

    const QString& title() const { return m_title; }
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void refresh();

    Session& m_session;
    size_t m_index;
    QString m_title;
    bool m_isActive = false;
};

} // namespace tb::ui
