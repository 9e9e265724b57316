#pragma once

#include "ui/state/Profiles.h"

class QComboBox;

namespace tb::ui {

/// Makes the box offer the device and every profile. What was chosen stays so.
void listProfiles(QComboBox* box, const QString& deviceTitle, const Profiles& profiles);
/// Null where the device is chosen. Valid until the profiles change.
const Limits* chosenProfile(const QComboBox* box, const Profiles& profiles);
/// `place` is one in Profiles::all().
void chooseProfile(QComboBox* box, size_t place);

} // namespace tb::ui
