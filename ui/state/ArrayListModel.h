#pragma once

#include "ui/state/DistinctNames.h"
#include "ui/state/Pane.h"

#include <QAbstractListModel>

namespace tb::ui {

/// Owns the open arrays, each with the panes that show it, and gives no two of them the same name.
class ArrayListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// Two lines below the name.
    static constexpr int kDetailRole = Qt::UserRole;

    explicit ArrayListModel(Engine& engine) : m_engine(engine) {}

    Pane& add(Session& session, const OpenedArray& opened);
    /// Takes it off the list, calls `release`, and then destroys it with its panes.
    void remove(const OpenArray& array, const std::function<void()>& release);
    /// Null for an array that is not in the list.
    OpenArray* find(ArrayId id) const;
    /// The array's own pane, which keeps its view while it is out of sight.
    Pane* paneOf(const OpenArray* array) const;
    void makeOwn(const Pane& pane);
    /// The own pane unless that is among `taken`; else another, with a copy of its view. It lives as long as the array.
    Pane& idlePaneOf(OpenArray& array, const std::vector<Pane*>& taken);
    /// Unless it is its array's own, it stops all its work until idlePaneOf() gives it out again.
    void putAside(Pane& pane) const;
    void forEachPane(const std::function<void(Pane&)>& visit) const;
    /// Null for a row that does not exist.
    OpenArray* at(int row) const;
    /// -1 for an array that is not in the list.
    int rowOf(const OpenArray* array) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Renames the array, unless the name is empty.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    QStringList mimeTypes() const override;
    QMimeData* mimeData(const QModelIndexList& indexes) const override;
    /// The arrays that are being dragged from this list.
    std::vector<OpenArray*> arraysIn(const QMimeData& data) const;

Q_SIGNALS:
    /// The name or the details of some row. Unlike dataChanged(), it does not come with each new thumbnail.
    void textsChanged();

private:
    struct Row {
        std::unique_ptr<OpenArray> array;
        std::vector<std::unique_ptr<Pane>> panes; ///< Its own comes first.
        NameAndFolder origin;                     ///< What its name was last made from.
        QString text;                             ///< Its name and details, as last told.
    };

    std::unique_ptr<Pane> makePane(OpenArray& array, const ViewSettings& view);
    void noteChange(const OpenArray& array);
    void tellApart();

    Engine& m_engine;
    std::vector<Row> m_rows;
};

} // namespace tb::ui
