#include "ui/kernel/KernelPanel.h"

#include "base/Checked.h"
#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "ui/common/FileChooser.h"
#include "ui/common/NewArrayDialog.h"
#include "ui/common/Saving.h"
#include "ui/widgets/CodeEditor.h"
#include "ui/widgets/QtText.h"

#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

KernelTexture kernelTextureOf(const OpenArray& array)
{
    return {array.descriptor(), fittedTo(array.descriptor(), array.view().sampling).sampler};
}

} // namespace

KernelPanel::KernelPanel(Session& session)
    : m_session(session), m_editor(named(new CodeEditor, "kernelSource", tr("Kernel source"))),
      m_messages(named(new QListWidget, "kernelMessages", tr("Messages"))),
      m_check(named(new QPushButton(tr("Check")), "kernelCheck")),
      m_run(named(new QPushButton(tr("Run")), "kernelRun")),
      m_cancel(named(new QPushButton(tr("Cancel")), "kernelCancel"))
{
    m_messages->setWordWrap(true);
    m_messages->hide();
    m_textures->setAlignment(Qt::AlignTop);
    m_textures->setMargin(4);
    auto* legend = named(new QScrollArea, "kernelLegend", tr("What the kernel is given"));
    legend->setWidget(m_textures);
    legend->setWidgetResizable(true);
    auto* side = new QSplitter(Qt::Vertical);
    side->addWidget(m_messages);
    side->addWidget(legend);
    side->setSizes({1000, 1000});
    layOutBarOverSplit(this, buildBar(), m_editor, side);

    // The text is kept as it is typed, so that closing the window loses none of it.
    m_editor->setPlainText(QSettings().value("kernelSource").toString());
    connect(m_editor, &CodeEditor::textChanged, this,
            [this] { QSettings().setValue("kernelSource", m_editor->toPlainText()); });
    const auto goToMessage = [this](const QListWidgetItem* item) {
        if (const int line = item->data(Qt::UserRole).toInt(); line > 0)
            m_editor->goToLine(line);
    };
    connect(m_messages, &QListWidget::itemActivated, this, goToMessage);
    connect(m_messages, &QListWidget::itemClicked, this, goToMessage);
    connect(m_target, &QComboBox::currentIndexChanged, this, &KernelPanel::refresh);
    connect(&session, &Session::stateChanged, this, &KernelPanel::refresh);
    connect(&session.jobs(), &Jobs::changed, this, &KernelPanel::refresh);
    connect(&session.arrays(), &ArrayListModel::rowsRemoved, this, &KernelPanel::refresh, Qt::QueuedConnection);
}

QWidget* KernelPanel::buildBar()
{
    auto* examples = named(new QMenu(this), "kernelExampleMenu");
    connect(examples, &QMenu::aboutToShow, this, [=, this] { listExamples(examples); });
    m_examples->setText(tr("Examples"));
    m_examples->setMenu(examples);
    m_examples->setPopupMode(QToolButton::InstantPopup);
    QToolButton* open = iconButton("kernelOpen", "open", tr("Open a kernel's source"));
    QToolButton* save = iconButton("kernelSave", "save", tr("Save the source"));
    addChoice(m_target, tr("Into the Whole Array"), Target::WholeArray);
    addChoice(m_target, tr("Into the Shown Image"), Target::ShownImage);
    addChoice(m_target, tr("Into the Selection"), Target::Selection);
    addChoice(m_target, tr("Into a New Array…"), Target::NewArray);
    m_limit->setMaximum(9999);
    m_limit->setPrefix(tr("Limit "));
    m_limit->setSuffix(tr(" s"));
    m_check->setToolTip(tr("Compile without running"));
    m_run->setShortcut(tr("Ctrl+Return"));
    m_run->setToolTip(tr("Compile and run (Ctrl+Return)"));
    connect(open, &QToolButton::clicked, this, &KernelPanel::openSource);
    connect(save, &QToolButton::clicked, this, &KernelPanel::saveSource);
    connect(m_check, &QPushButton::clicked, this, &KernelPanel::check);
    connect(m_run, &QPushButton::clicked, this, &KernelPanel::run);
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        if (const Jobs::Running* job = m_session.jobs().shown())
            job->progress->cancel();
    });
    QWidget* bar = row({m_examples, open, save, m_target, m_limit, m_check, m_run, m_cancel});
    qobject_cast<QBoxLayout*>(bar->layout())->insertStretch(3);
    return bar;
}

void KernelPanel::listExamples(QMenu* menu)
{
    menu->clear();
    for (const KernelExample& example : kernelExamples(kernelTextureOf(*m_session.current())))
        menu->addAction(toQt(example.title), [this, source = toQt(example.source)] {
            m_editor->replaceAll(source);
            showReport({});
        });
}

void KernelPanel::openSource()
{
    chooseFileToOpen(this, tr("Open Kernel"), tr("CUDA (*.cu *.cuh);;All files (*)"), [this](const Path& path) {
        const Result<std::string> text = attempting(fmt::format("read {}", path.string()), readTextFile(path, kMiB));
        if (!text)
            return m_session.jobs().failed(text.error());
        m_editor->replaceAll(toQt(*text));
        showReport({});
    });
}

void KernelPanel::saveSource()
{
    saveAs(this, tr("Save Kernel"), "kernel.cu", tr("CUDA (*.cu)"), m_editor->toPlainText().toStdString(),
           [this](const Result<Path>& saved) {
               if (!saved)
                   Q_EMIT m_session.jobs().failed(saved.error());
           });
}

void KernelPanel::showEvent(QShowEvent* /*event*/)
{
    if (m_editor->document()->isEmpty() && m_session.current() != nullptr)
        m_editor->setPlainText(toQt(kernelExamples(kernelTextureOf(*m_session.current()))[1].source));
    refresh();
}

std::vector<OpenArray*> KernelPanel::inputs() const
{
    OpenArray* current = m_session.current();
    if (current == nullptr)
        return {};
    std::vector arrays{current};
    for (int row = 0; OpenArray* array = m_session.arrays().at(row); ++row) {
        if (array != current && &array->worker() == &current->worker())
            arrays.push_back(array);
    }
    return arrays;
}

void KernelPanel::refresh()
{
    if (!isVisible())
        return;
    const OpenArray* array = m_session.current();
    const bool isBusy = m_session.jobs().shown() != nullptr;
    QString whyNot = array == nullptr ? tr("Open an array first.") : QString();
    enableUnless(m_examples, whyNot);
    whyNot = isBusy ? tr("Another job is still running.") : whyNot;
    enableUnless(m_check, whyNot);
    if (whyNot.isEmpty())
        whyNot = toQt(whyNoUserKernels(array->worker().info()));
    if (whyNot.isEmpty() && choiceOf<Target>(m_target) == Target::Selection && !array->selection())
        whyNot = tr("Nothing is selected.");
    enableUnless(m_run, whyNot);
    enableUnless(m_cancel, isBusy ? QString() : tr("Nothing is running."));

    QStringList lines;
    for (const OpenArray* input : inputs()) {
        const KernelTexture texture = kernelTextureOf(*input);
        lines << tr("tex%1, size%1: %2, for %3<%4>")
                     .arg(QString::number(lines.size()), input->name(),
                          toQt(fetchFunction(texture.descriptor.shape(), FetchCall::Plain)),
                          toQt(cudaTypeName(fetchTypeFormat(texture.descriptor, {texture.sampler}))));
    }
    lines << QString()
          << tr("at.x, y, z, layer, face, level; width, height, depth\nat.u, v, w: from 0 to 1\nat.direction: a unit "
                "vector\nat.coord: this place in tex0's coordinates");
    m_textures->setText(lines.join('\n'));
}

KernelListener KernelPanel::listener()
{
    return [&jobs = m_session.jobs(), panel = QPointer(this)](const KernelReport& report) {
        jobs.deliver([=] {
            if (panel)
                panel->showReport(report);
        });
    };
}

void KernelPanel::showReport(const KernelReport& report)
{
    m_messages->clear();
    std::vector<int> errorLines;
    const auto add = [this](const QString& text, Severity severity, int line) {
        auto* item = new QListWidgetItem(text, m_messages);
        item->setForeground(severityColor(severity));
        item->setData(Qt::UserRole, line);
    };
    if (report.seconds)
        add(tr("The kernel took %1.").arg(toQt(formatSeconds(*report.seconds))), Severity::Success, 0);
    for (const CompilerMessage& message : report.messages) {
        const auto line = static_cast<int>(message.line);
        add((line > 0 ? tr("Line %1: ").arg(line) : QString()) + toQt(message.text),
            message.isError ? Severity::Error : Severity::Warning, line);
        if (message.isError && line > 0)
            errorLines.push_back(line);
    }
    m_messages->addItems(toQt(report.output).split('\n', Qt::SkipEmptyParts));
    m_messages->setVisible(m_messages->count() > 0);
    m_editor->markLines(errorLines);
    if (!errorLines.empty())
        m_editor->goToLine(errorLines.front());
}

void KernelPanel::check()
{
    std::vector<KernelTexture> textures;
    for (const OpenArray* input : inputs())
        textures.push_back(kernelTextureOf(*input));
    m_session.jobs().run(
        m_session.current()->worker(), tr("Compiling the kernel"), this,
        [textures, source = m_editor->toPlainText().toStdString()](Device&, Progress& progress) {
            return compileUserKernel(source, textures, progress);
        },
        [this](const KernelReport& report) {
            showReport(report);
            if (std::ranges::none_of(report.messages, &CompilerMessage::isError))
                m_messages->insertItem(0, tr("It compiles."));
            m_messages->show();
        });
}

void KernelPanel::run()
{
    OpenArray& array = *m_session.current();
    UserKernel kernel{.source = m_editor->toPlainText().toStdString(),
                      .sampler = kernelTextureOf(array).sampler,
                      .secondsAllowed = 1.0 * m_limit->value()};
    for (const OpenArray* other : inputs()) {
        if (other != &array)
            kernel.others.push_back({other->texture().array, kernelTextureOf(*other).sampler});
    }
    const Target target = choiceOf<Target>(m_target).value_or(Target::WholeArray);
    if (target == Target::NewArray) {
        auto* dialog = new NewArrayDialog(this, m_session);
        dialog->askOnlyFor(array.descriptor(), tr("Run"),
                           [=, this](const Descriptor& descriptor) { runIntoNew(kernel, descriptor); });
        connect(&m_session, &Session::currentChanged, dialog, &QDialog::reject);
        return dialog->open();
    }
    const Region region =
        target == Target::Selection ? array.selection().value_or(array.shownRegion()) : array.shownRegion();
    array.edits().apply(userKernelEdit(kernel, target == Target::WholeArray ? Regions() : Regions{region}, listener()));
}

void KernelPanel::runIntoNew(const UserKernel& kernel, const Descriptor& descriptor)
{
    // The array's source is a copy of the result, so that reloading or verifying it does not run the kernel again.
    const auto compute = [=, first = m_session.current()->texture(), report = listener(), store = m_session.store()](
                             Device& device, Progress& progress) -> Result<std::pair<Snapshot, Notes>> {
        Notes notes;
        const Texture made = TB_TRY(runIntoNewArray(kernel, first, descriptor, report, notes, device, progress));
        return takeSnapshot(made, *store, device, progress).map([&](const Snapshot& snapshot) {
            return std::pair(snapshot, notes);
        });
    };
    m_session.jobs().run(m_session.current()->worker(), tr("Run Kernel"), this, compute,
                         [this](const std::pair<Snapshot, Notes>& result) {
                             m_session.open(
                                 tr("Kernel Result %1").arg(m_session.arrays().rowCount() + 1),
                                 [result](Device& device, Progress&) {
                                     return restoreSnapshot(result.first, device).map([&](const Texture& texture) {
                                         return LoadedArray{texture, result.second};
                                     });
                                 });
                         });
}

} // namespace tb::ui
