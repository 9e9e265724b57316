#pragma once

#include "io/InputFile.h"
#include "ui/state/Session.h"

namespace tb::ui {

/// Opens what the user chose, dropped or named on the command line, once a device is ready. A lone file that can mean
/// only one thing opens at once; anything else goes through the import dialog.
void openInputs(QWidget* window, Session& session, const std::vector<Path>& inputs);

} // namespace tb::ui
