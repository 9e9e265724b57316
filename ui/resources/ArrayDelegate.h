#pragma once

#include <QStyledItemDelegate>

class QListView;

namespace tb::ui {

/// Draws a row of ArrayListModel: a thumbnail, with the name and the details beside it. Text that is too long wraps,
/// because any part of it may be what tells two arrays apart.
class ArrayDelegate final : public QStyledItemDelegate {
public:
    explicit ArrayDelegate(QListView* list);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override;

private:
    const QListView& m_list;
};

} // namespace tb::ui
