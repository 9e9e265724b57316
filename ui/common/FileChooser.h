#pragma once

// File dialogs that return at once, and start in the folder that the last one ended in. `chosen` is not called if the
// user cancels.

#include "io/InputFile.h"

#include <QString>

class QWidget;

namespace tb::ui {

using PathChosen = std::function<void(const Path&)>;

/// Every kind of file that Texelbench reads.
QString imageFileFilter();
Path lastFolder();
void rememberFolderOf(const Path& path);

void chooseFileToOpen(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen);
void chooseImageFiles(QWidget* parent, const QString& title,
                      const std::function<void(const std::vector<Path>&)>& chosen);
void chooseFolder(QWidget* parent, const QString& title, const PathChosen& chosen);
/// Gives no leave to replace the file. The caller asks for that, as saveAs() does.
void chooseFileToSave(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                      const PathChosen& chosen);

} // namespace tb::ui
