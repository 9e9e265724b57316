#pragma once

#include "ui/state/Session.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTableView;

namespace tb::ui {

class Navigator;
class RankingModel;

/// A table of every open array against the reference. It compares nothing while it is out of sight.
class RankingPanel : public QWidget {
    Q_OBJECT

public:
    RankingPanel(Session& session, const Navigator& navigator);

    void setActive(bool isActive);
    /// As high as the rows need, up to eight.
    QSize sizeHint() const override;

Q_SIGNALS:
    /// The reference is another array, or none. `isWanted` says that there are several arrays to rank against it.
    void referenceChanged(bool hasReference, bool isWanted);

private:
    QWidget* makeBar();
    void setUpTable();
    void followReference();
    /// Once for all the changes of one turn of the event loop.
    void refreshSoon();
    void refresh();
    void fillReferences();
    void fitColumns();
    /// Gives the reason of a row without figures the room of all its columns.
    void spanReasons();
    void selectCurrentArray();
    void showArray(int row);
    void goToWorst(int row);
    void saveCsv();

    Session& m_session;
    const Navigator& m_navigator;
    RankingModel* m_model;
    QComboBox* m_references;
    QComboBox* m_scopes;
    QLabel* m_hint;
    QTableView* m_table;
    QAction* m_copy;
    QAction* m_save;
    QAction* m_goToWorst;
    std::optional<ArrayId> m_reference; ///< As last told.
    bool m_isActive = false;
    bool m_isRefreshDue = false;
    bool m_isUpdating = false; ///< A change of the table's selection is not the user's.
};

} // namespace tb::ui
