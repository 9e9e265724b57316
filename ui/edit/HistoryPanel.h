#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QTreeWidget>

namespace tb::ui {

/// The current array's steps, each with the bytes kept for it. Choosing one undoes or redoes up to it.
class HistoryPanel : public QTreeWidget {
    Q_DECLARE_TR_FUNCTIONS(HistoryPanel)

public:
    explicit HistoryPanel(Session& session);

    QSize sizeHint() const override { return {272, 300}; }

private:
    void refresh();

    Session& m_session;
    bool m_updating = false;
};

} // namespace tb::ui
