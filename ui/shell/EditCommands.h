#pragma once

#include "edits/EditKind.h"
#include "ui/shell/Menus.h"

namespace tb::ui {

/// Adds an entry for each edit of the group whose dialog comes from its declaration.
void addDeclaredEdits(QMenu* menu, const MenuContext& c, EditInfo::Group group);
void addDeclaredEdits(QMenu* menu, const MenuContext& c, EditInfo::Topic topic);
/// Gives those entries the letters that the others have left. Call it when the menu is complete.
void completeMnemonics(QMenu* menu);

} // namespace tb::ui
