#pragma once

// Where the window's saves go, and how they get leave to replace files. Each function returns at once, and calls back
// only if the user goes on.

#include "export/ExportPlan.h"
#include "ui/state/OpenArray.h"

class QWidget;

namespace tb::ui {

/// Calls `proceed` at once where no file is at stake.
void askToReplace(QWidget* parent, std::vector<Path> written, const std::vector<Path>& removed,
                  const std::function<void(IfExists)>& proceed);

/// Has the user choose a file, and writes `contents` to it. `done` gets its path, or why it was not written.
void saveAs(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
            const std::string& contents, const std::function<void(const Result<Path>&)>& done);

std::string asPng(const QImage& picture);

/// The array's own name, without what the list has added to tell it apart, as the name of a file.
Path fileNameFor(const OpenArray& array);
/// The file that the array was last saved to, or else one beside its source.
Path suggestedDestination(const OpenArray& array);

/// Asks if the plan would replace or remove files. `save` gets it with leave to do so only if the user has agreed.
Result<void> confirmDestinations(QWidget* parent, const ExportPlan& plan,
                                 const std::function<void(const ExportPlan&)>& save);

} // namespace tb::ui
