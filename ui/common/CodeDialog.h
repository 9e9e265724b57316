#pragma once

#include "codegen/CodeExport.h"

#include <QString>

#include <functional>

class QWidget;

namespace tb::ui {

/// Opens a dialog that shows a program for each API, to copy or save. Where `write` fails, the reason takes the
/// program's place. `fileStem` names the file that is suggested.
void showCode(QWidget* parent, const QString& fileStem, const std::function<Result<std::string>(CodeApi)>& write);

} // namespace tb::ui
