#include "ui/common/PathField.h"

#include "ui/common/FileChooser.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QLineEdit>
#include <QToolButton>

namespace tb::ui {

QWidget* withBrowseButton(QLineEdit* field, bool isFolder)
{
    QToolButton* button =
        iconButton("browse", isFolder ? "folder" : "open", QLineEdit::tr("Choose: %1").arg(field->accessibleName()));
    QObject::connect(button, &QToolButton::clicked, field, [=] {
        const auto take = [field](const Path& path) { field->setText(fromPath(path)); };
        isFolder ? chooseFolder(field->window(), field->accessibleName(), take)
                 : chooseFileToOpen(field->window(), field->accessibleName(), {}, take);
    });
    QWidget* both = row({field, button});
    both->setFocusProxy(field);
    return both;
}

} // namespace tb::ui
