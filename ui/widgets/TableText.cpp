#include "ui/widgets/TableText.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QTreeView>

namespace tb::ui {
namespace {

void appendRows(const QAbstractItemView& view, const QModelIndex& parent, QString& text)
{
    const QAbstractItemModel& model = *view.model();
    const auto* tree = qobject_cast<const QTreeView*>(&view);
    for (int row = 0; row < model.rowCount(parent); ++row) {
        if (tree != nullptr && tree->isRowHidden(row, parent))
            continue;
        if (!view.selectionModel()->hasSelection() || view.selectionModel()->rowIntersectsSelection(row, parent)) {
            QStringList cells;
            for (int column = 0; column < model.columnCount(parent); ++column)
                cells << model.index(row, column, parent).data().toString().simplified();
            text += cells.join('\t').trimmed() + '\n';
        }
        appendRows(view, model.index(row, 0, parent), text);
    }
}

} // namespace

QString rowsAsText(const QAbstractItemView& view)
{
    QString text;
    appendRows(view, {}, text);
    return text;
}

QAction* addCopyAction(QAbstractItemView* view)
{
    auto* copy = new QAction(QApplication::translate("Table", "Copy"), view);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    QObject::connect(copy, &QAction::triggered, view,
                     [view] { QApplication::clipboard()->setText(rowsAsText(*view)); });
    view->addAction(copy);
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
    view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    return copy;
}

} // namespace tb::ui
