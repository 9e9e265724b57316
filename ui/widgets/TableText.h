#pragma once

#include <QAbstractItemView>

namespace tb::ui {

/// The selected rows of a view as tab-separated text or, where none is selected, all that are not hidden.
QString rowsAsText(const QAbstractItemView& view);

/// Gives a view "Copy" on Ctrl+C and in its context menu. Returns the action, which the view owns.
QAction* addCopyAction(QAbstractItemView* view);

} // namespace tb::ui
