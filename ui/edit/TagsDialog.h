#pragma once

#include "ui/state/OpenArray.h"

class QWidget;

namespace tb::ui {

QString contentTitle(Content content);
QString transferTitle(texel::Transfer transfer);
QString alphaTitle(Alpha alpha);
/// Which way the stored rows and columns run.
QString orientationTitle(texel::Orientation flips);

/// Says anew what the array's values mean, with or without converting them.
void askToChangeTags(QWidget* parent, OpenArray& array);

} // namespace tb::ui
