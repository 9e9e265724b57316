#pragma once

#include "ui/state/DistinctNames.h"
#include "ui/state/Pane.h"

#include <QAbstractListModel>

namespace tb::ui {

/// Owns the open arrays, each with the pane that shows it, and gives no two of them the same name.
class ArrayListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Two lines below the name.
    static constexpr int kDetailRole = Qt::UserRole;

    explicit ArrayListModel(Engine& engine) : m_engine(engine) {}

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
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Renames the array, unless the name is empty.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    /// The name or the details of some row. Unlike dataChanged(), it does not come with each new thumbnail.
    void textsChanged();

private:
    struct Row {
        std::unique_ptr<OpenArray> array;
        std::unique_ptr<Pane> pane;
        NameAndFolder origin; ///< What its name was last made from.
        QString text;         ///< Its name and details, as last told.
    };

    void noteChange(const OpenArray& array);
    void tellApart();

    Engine& m_engine;
    std::vector<Row> m_rows;
};

} // namespace tb::ui
