#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QLineEdit>
#include <QMenu>
#include <QTreeWidget>

namespace tb::ui {

/// Every limit, how near the current array comes to it, and other devices and profiles beside it.
class LimitsTable : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LimitsTable)

public:
    explicit LimitsTable(Session& session);

    void setLimits(const Limits& limits);

private:
    void listCandidates(QMenu* menu);
    void refresh();
    void sizeColumns();
    void applySearch();
    void showNames();

    Session& m_session;
    Limits m_limits;
    std::map<QString, Limits> m_compared; ///< By their titles.
    QLineEdit* m_search = named(new QLineEdit, "limitsSearch", tr("Search limits"));
    QCheckBox* m_onlyDifferences = named(new QCheckBox(tr("Only differences")), "limitsOnlyDifferences");
    QTreeWidget* m_tree = named(new QTreeWidget, "limitsTree", tr("Limits"));
    QLabel* m_nothing = plainLabel("limitsNothing");
    QLabel* m_names = plainLabel("limitsNames");
};

} // namespace tb::ui
