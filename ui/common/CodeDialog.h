#pragma once

#include "codegen/CodeExport.h"

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace tb::ui {

/// One way to write the code.
struct CodeTab {
    const char* name; ///< As the settings remember it.
    QString title;
    QString fileKind;
    QString extension;
};

/// Opens a dialog that shows the code of each tab, to copy or save. Where `write` fails, the reason takes the code's
/// place. `fileStem` names the file that is suggested, and `settingsKey` the setting that remembers the tab.
void showCode(QWidget* parent, const QString& fileStem, const char* settingsKey, const std::vector<CodeTab>& tabs,
              const std::function<Result<std::string>(size_t tab)>& write);
/// The same for a program in each API.
void showCode(QWidget* parent, const QString& fileStem, const std::function<Result<std::string>(CodeApi)>& write);

} // namespace tb::ui
