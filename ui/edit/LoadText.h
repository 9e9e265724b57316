#pragma once

// How the dialog for loading words an input.

#include "edits/LayerInput.h"

#include <QString>

namespace tb::ui {

/// "sky.hdr", or "6 files in sky".
QString inputFilesTitle(const std::vector<Path>& paths);
/// Two lines: what the input has, and what the array takes.
QString inputSizesText(const InputPlan& plan, const InputSlot& slot);
/// "Scale 512 × 512 to 256 × 256", with a mnemonic.
QString scalingOfferText(const InputPlan& plan, const InputSlot& slot);
/// Where the coarser levels come from. Empty where there are none to fill.
QString inputMipsText(const InputPlan& plan, const InputSlot& slot);

} // namespace tb::ui
