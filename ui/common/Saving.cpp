#include "ui/common/Saving.h"

#include "capture/Capture.h"
#include "export/ExportDestinations.h"
#include "import/ArraySource.h"
#include "import/InputSet.h"
#include "ui/common/FileChooser.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/QtText.h"

#include <QBuffer>

namespace tb::ui {

void askToReplace(QWidget* parent, std::vector<Path> written, const std::vector<Path>& removed,
                  const std::function<void(IfExists)>& proceed)
{
    std::erase_if(written, [](const Path& path) {
        std::error_code ignored;
        return !exists(path, ignored);
    });
    if (written.empty() && removed.empty())
        return proceed(IfExists::Refuse);
    QStringList question;
    if (!written.empty())
        question << FormDialog::tr("Replace %1?").arg(toQt(fileNames(written)));
    if (!removed.empty())
        question << FormDialog::tr("This removes %1, which an earlier save wrote.").arg(toQt(fileNames(removed)));
    confirm(parent, question.join(' '), FormDialog::tr("Replace"), [proceed] { proceed(IfExists::Replace); });
}

void saveAs(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
            const std::string& contents, const std::function<void(const Result<Path>&)>& done)
{
    chooseFileToSave(parent, title, suggestion, filter, [=](const Path& path) {
        askToReplace(parent, {path}, {}, [=](IfExists ifExists) {
            done(writeTextFile(path, contents, ifExists).map([&] { return path; }));
        });
    });
}

std::string asPng(const QImage& picture)
{
    QBuffer buffer;
    picture.save(&buffer, "PNG");
    return buffer.data().toStdString();
}

Path fileNameFor(const OpenArray& array)
{
    return toPath(toQt(array.state().name).replace('/', '-').remove(':'));
}

Path suggestedDestination(const OpenArray& array)
{
    if (array.lastSave())
        return array.lastSave()->path;
    const std::optional<SliceInfo>& slice = array.slice();
    const bool isEntry = slice && slice->entry == array.state().name;
    const Path name = Path(isEntry ? fileNameFor(array) : fileNameFor(array).stem()) += extensionToKeep(array.state());
    const std::vector<Path> inputs = inputsOf(array.state().source);
    if (inputs.empty())
        return lastFolder() / name;
    std::error_code ignored;
    const Path source = absolute(inputs.front(), ignored).lexically_normal();
    const Path folder = (source.has_filename() ? source : source.parent_path()).parent_path();
    if (isCaptureFolder(folder.parent_path()))
        return lastFolder() / name;
    const Result<const Encoder*> kind = encoderFor(source);
    const bool holdsAll =
        inputs.size() == 1 && kind &&
        (slice && (!slice->isSameAsArray() || isEntry) ? (*kind)->tensors.encode != nullptr
                                                       : (*kind)->holds == Encoder::Holds::WholeArray) &&
        (!(*kind)->hasDescriptionFile || hasDescriptionBeside(source));
    return holdsAll ? source : folder / name;
}

Result<void> confirmDestinations(QWidget* parent, const ExportPlan& plan,
                                 const std::function<void(const ExportPlan&)>& save)
{
    const std::vector<Path> outdated = TB_TRY(outdatedPaths(plan));
    askToReplace(parent, writtenPaths(plan), outdated, [plan, save](IfExists ifExists) {
        ExportPlan agreed = plan;
        agreed.replace = ifExists == IfExists::Replace;
        save(agreed);
    });
    return {};
}

} // namespace tb::ui
