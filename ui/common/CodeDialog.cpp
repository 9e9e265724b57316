#include "ui/common/CodeDialog.h"

#include "ui/common/Saving.h"
#include "ui/widgets/CodeEditor.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QVBoxLayout>

namespace tb::ui {

void showCode(QWidget* parent, const QString& fileStem, const std::function<Result<std::string>(CodeApi)>& write)
{
    showCode(parent, fileStem, "codeApi",
             {{kCodeApiNames[0], QDialog::tr("&Runtime API"), QDialog::tr("CUDA"), "cu"},
              {kCodeApiNames[1], QDialog::tr("&Driver API"), QDialog::tr("CUDA"), "cu"},
              {kCodeApiNames[2], QDialog::tr("Cu&Py"), QDialog::tr("Python"), "py"}},
             [write](size_t api) { return write(static_cast<CodeApi>(api)); });
}

void showCode(QWidget* parent, const QString& fileStem, const char* settingsKey, const std::vector<CodeTab>& tabs,
              const std::function<Result<std::string>(size_t)>& write)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QDialog::tr("Copy as Code"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* apis = named(new QTabBar, "codeApi", QDialog::tr("API"));
    for (const CodeTab& tab : tabs) {
        const int index = apis->addTab(tab.title);
        if (QSettings().value(settingsKey).toString() == tab.name)
            apis->setCurrentIndex(index);
    }
    apis->setExpanding(false);
    auto* editor = named(new CodeEditor, "code", QDialog::tr("Program"));
    editor->setReadOnly(true);
    QLabel* status = plainLabel("codeStatus");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* copy = named(buttons->addButton(QDialog::tr("C&opy"), QDialogButtonBox::ActionRole), "codeCopy");
    QPushButton* save = named(buttons->addButton(QDialog::tr("&Save…"), QDialogButtonBox::ActionRole), "codeSave");
    copy->setDefault(true);
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* widget : std::initializer_list<QWidget*>{apis, editor, status, buttons})
        layout->addWidget(widget);

    const auto showProgram = [=] {
        const CodeTab& tab = tabs[apis->currentIndex()];
        const Result<std::string> program = write(apis->currentIndex());
        const QString whyNot = program ? QString() : toQt(program.error().message());
        editor->setPython(tab.extension == "py");
        editor->setPlainText(toQt(program.value_or("")));
        editor->setPlaceholderText(whyNot);
        status->hide();
        for (QPushButton* button : {copy, save})
            enableUnless(button, whyNot);
        QSettings().setValue(settingsKey, tab.name);
    };
    QObject::connect(apis, &QTabBar::currentChanged, dialog, showProgram);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(copy, &QPushButton::clicked, dialog, [=] {
        QGuiApplication::clipboard()->setText(editor->toPlainText());
        showInColor(status, QDialog::tr("Copied."), Severity::Success);
    });
    QObject::connect(save, &QPushButton::clicked, dialog, [=] {
        const CodeTab& tab = tabs[apis->currentIndex()];
        saveAs(dialog, QDialog::tr("Save Program"), fileStem + '.' + tab.extension,
               QStringLiteral("%1 (*.%2)").arg(tab.fileKind, tab.extension), editor->toPlainText().toStdString(),
               [=](const Result<Path>& saved) {
                   showInColor(status,
                               saved ? QDialog::tr("Saved %1.").arg(fromPath(*saved)) : toQt(saved.error().message()),
                               saved ? Severity::Success : Severity::Error);
               });
    });
    showProgram();
    dialog->resize(QSize(editor->fontMetrics().horizontalAdvance('0') * 128, 800)
                       .boundedTo(parent->window()->size() - QSize(40, 60)));
    dialog->open();
}

} // namespace tb::ui
