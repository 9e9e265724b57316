#pragma once

#include "ui/state/OpenArray.h"

#include <QAbstractListModel>

namespace tb::ui {

/// Owns the open arrays.
class ArrayListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Two lines below the name.
    static constexpr int kDetailRole = Qt::UserRole;

    void add(std::unique_ptr<OpenArray> array);
    /// Leaves it to the caller to destroy the array, once nothing refers to it.
    std::unique_ptr<OpenArray> take(const OpenArray* array);
    /// Null for a row that does not exist.
    OpenArray* at(int row) const;
    /// -1 for an array that is not in the list.
    int rowOf(const OpenArray* array) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<std::unique_ptr<OpenArray>> m_arrays;
};

} // namespace tb::ui
