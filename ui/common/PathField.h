#pragma once

class QLineEdit;
class QWidget;

namespace tb::ui {

/// The field, and beside it a button that fills it from a file dialog. The field's accessible name is that one's title.
QWidget* withBrowseButton(QLineEdit* field, bool isFolder);

} // namespace tb::ui
