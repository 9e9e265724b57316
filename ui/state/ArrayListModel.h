#pragma once

#include "ui/state/Pane.h"

#include <QAbstractListModel>
#include <QCoreApplication>

namespace tb::ui {

/// Owns the open arrays, each with the pane that shows it.
class ArrayListModel : public QAbstractListModel {
    Q_DECLARE_TR_FUNCTIONS(ArrayListModel)

public:
    /// Two lines below the name.
    static constexpr int kDetailRole = Qt::UserRole;

    Pane& add(Session& session, const OpenedArray& opened);
    /// Nothing may refer to it or its pane any more.
    void remove(const OpenArray& array);
    /// Null for an array that is not in the list.
    OpenArray* find(ArrayId id) const;
    Pane* paneOf(const OpenArray* array) const;
    /// Null for a row that does not exist.
    OpenArray* at(int row) const;
    /// -1 for an array that is not in the list.
    int rowOf(const OpenArray* array) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Row {
        std::unique_ptr<OpenArray> array;
        std::unique_ptr<Pane> pane;
    };

    std::vector<Row> m_rows;
};

} // namespace tb::ui
