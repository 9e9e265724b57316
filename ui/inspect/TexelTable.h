#pragma once

#include "ui/common/Navigator.h"

#include <QCoreApplication>
#include <QTableView>

namespace tb::ui {

class TexelTableModel;

/// The selection, or the chosen image, as numbers that can be typed over. Its current cell is the pinned texel.
class TexelTable : public QTableView {
    Q_DECLARE_TR_FUNCTIONS(TexelTable)

public:
    TexelTable(Session& session, const Navigator& navigator);

    QSize sizeHint() const override { return {400, 100}; }

protected:
    bool event(QEvent* event) override;

private:
    void followPin();
    void scrollToCurrent();

    Session& m_session;
    TexelTableModel* m_model;
    bool m_updating = false;
};

} // namespace tb::ui
