#pragma once

#include <QString>

class QWidget;

namespace tb {
struct EditKind;
}

namespace tb::ui {

class Pane;

/// Opens a dialog with a field for each parameter of the edit, named by its label in lower case without spaces.
/// A value starts as the brush's.
void askForParameters(QWidget* parent, Pane& pane, const EditKind& kind);

/// `text` with an ampersand before its first letter that is not in `taken`, to which that letter is added in lower
/// case.
QString withMnemonic(QString text, QString& taken);

} // namespace tb::ui
