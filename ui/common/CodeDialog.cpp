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
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(QDialog::tr("Copy as Code"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* apis = named(new QTabBar, "codeApi", QDialog::tr("API"));
    for (const QString& title : {QDialog::tr("&Runtime API"), QDialog::tr("&Driver API"), QDialog::tr("Cu&Py")})
        apis->addTab(title);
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
        const auto api = static_cast<CodeApi>(apis->currentIndex());
        const Result<std::string> program = write(api);
        const QString whyNot = program ? QString() : toQt(program.error().message());
        editor->setPython(api == CodeApi::CuPy);
        editor->setPlainText(toQt(program.value_or("")));
        editor->setPlaceholderText(whyNot);
        status->hide();
        for (QPushButton* button : {copy, save})
            enableUnless(button, whyNot);
        QSettings().setValue("codeApi", kCodeApiNames[static_cast<size_t>(api)]);
    };
    apis->setCurrentIndex(static_cast<int>(
        parseChoice(QSettings().value("codeApi").toString().toStdString(), kCodeApiNames).value_or(0)));
    QObject::connect(apis, &QTabBar::currentChanged, dialog, showProgram);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(copy, &QPushButton::clicked, dialog, [=] {
        QGuiApplication::clipboard()->setText(editor->toPlainText());
        showInColor(status, QDialog::tr("Copied."), Severity::Success);
    });
    QObject::connect(save, &QPushButton::clicked, dialog, [=] {
        const bool isPython = static_cast<CodeApi>(apis->currentIndex()) == CodeApi::CuPy;
        saveAs(dialog, QDialog::tr("Save Program"), fileStem + (isPython ? ".py" : ".cu"),
               isPython ? QDialog::tr("Python (*.py)") : QDialog::tr("CUDA (*.cu)"),
               editor->toPlainText().toStdString(), [=](const Result<Path>& saved) {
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
