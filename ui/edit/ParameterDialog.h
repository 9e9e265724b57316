#pragma once

#include <QString>

class QWidget;

namespace tb {
struct EditKind;
}

namespace tb::ui {

class OpenArray;

/// Opens a dialog with a field for each parameter of the edit, named by its label in lower case without spaces.
/// `brushValue` is what a value starts as.
void askForParameters(QWidget* parent, OpenArray& array, const EditKind& kind, const QString& brushValue);

/// `text` with an ampersand before its first letter that is not in `taken`, to which that letter is added in lower
/// case.
QString withMnemonic(QString text, QString& taken);

} // namespace tb::ui
