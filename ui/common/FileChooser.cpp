#include "ui/common/FileChooser.h"

#include "io/Registry.h"
#include "ui/widgets/QtText.h"

#include <QFileDialog>
#include <QSettings>

namespace tb::ui {
namespace {

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& filter, QFileDialog::FileMode mode,
                            const std::function<void(const std::vector<Path>&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title, fromPath(lastFolder()), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QFileDialog::accepted, parent, [dialog, chosen] {
        std::vector<Path> paths;
        std::ranges::transform(dialog->selectedFiles(), std::back_inserter(paths), toPath);
        rememberFolderOf(paths.front());
        chosen(paths);
    });
    return dialog;
}

auto firstPathTo(const PathChosen& chosen)
{
    return [chosen](const std::vector<Path>& paths) { chosen(paths.front()); };
}

} // namespace

QString imageFileFilter()
{
    QStringList patterns{"*.raw", "*.bin", "*.yuv"};
    for (const Reader& reader : readers()) {
        for (const std::string_view extension : reader.extensions)
            patterns << '*' + toQt(extension);
    }
    return QFileDialog::tr("Images and textures (%1);;All files (*)").arg(patterns.join(' '));
}

Path lastFolder()
{
    return toPath(QSettings().value("lastFolder", QDir::currentPath()).toString());
}

void rememberFolderOf(const Path& path)
{
    QSettings().setValue("lastFolder", fromPath(absolutePath(path).parent_path()));
}

void chooseFileToOpen(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen)
{
    makeFileDialog(parent, title, filter, QFileDialog::ExistingFile, firstPathTo(chosen))->open();
}

void chooseImageFiles(QWidget* parent, const QString& title,
                      const std::function<void(const std::vector<Path>&)>& chosen)
{
    makeFileDialog(parent, title, imageFileFilter(), QFileDialog::ExistingFiles, chosen)->open();
}

void chooseFolder(QWidget* parent, const QString& title, const PathChosen& chosen)
{
    makeFileDialog(parent, title, {}, QFileDialog::Directory, firstPathTo(chosen))->open();
}

void chooseFileToSave(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                      const PathChosen& chosen)
{
    QFileDialog* dialog = makeFileDialog(parent, title, filter, QFileDialog::AnyFile, firstPathTo(chosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    dialog->selectFile(suggestion);
    dialog->open();
}

} // namespace tb::ui
