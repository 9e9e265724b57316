#pragma once

#include "ui/state/Session.h"

namespace tb::ui {

/// Marks the bad edges of the chosen cube, and offers to mend them.
void showSeams(Session& session, Pane& pane);
/// Measures the chosen cube's spherical harmonics, and shows them as code to copy.
void showHarmonics(QWidget* parent, Session& session, Pane& pane);
/// Reads the array back and says whether it equals what its history gives on the CPU device.
void verifyArray(Session& session, const OpenArray& array);

} // namespace tb::ui
