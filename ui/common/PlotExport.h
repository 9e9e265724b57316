#pragma once

#include "ui/widgets/PlotData.h"

#include <functional>

class QToolButton;

namespace tb::ui {

class Session;

/// A button whose menu copies or saves what `plot` gives, as CSV or as a picture. Disable it while that has no group.
/// The menu is named after the button, with "Menu" behind. `kind` ends the suggested name of a file.
QToolButton* plotExportButton(const char* objectName, const QString& kind, Session& session,
                              const std::function<PlotData()>& plot);

} // namespace tb::ui
