#include "ui/kernel/KernelPanel.h"

#include "base/Checked.h"
#include "engine/jobs/ProgramJobs.h"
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
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

KernelTexture kernelTextureOf(const Pane& pane)
{
    return {pane.descriptor(), fittedTo(pane.descriptor(), pane.view().sampling).sampler};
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

    m_editor->setPlaceholderText(tr("Write __device__ float4 texel(Site at), or choose one of the Examples."));
    m_editor->setPlainText(QSettings().value("kernelSource").toString());
    if (m_editor->toPlainText().trimmed().isEmpty())
        m_offered = m_editor->toPlainText();
    connect(m_editor, &CodeEditor::textChanged, this, &KernelPanel::keepText);
    const auto goToMessage = [this](const QListWidgetItem* item) {
        if (const int line = item->data(Qt::UserRole).toInt(); line > 0)
            m_editor->goToLine(line);
    };
    connect(m_messages, &QListWidget::itemActivated, this, goToMessage);
    connect(m_messages, &QListWidget::itemClicked, this, goToMessage);
    connect(&session.engine(), &Engine::reported, this, [this](const std::any& report) {
        if (const auto* ran = std::any_cast<KernelReport>(&report))
            showReport(*ran);
    });
    connect(m_target, &QComboBox::currentIndexChanged, this, &KernelPanel::refresh);
    connect(&session, &Session::stateChanged, this, &KernelPanel::refresh);
    connect(&session, &Session::currentChanged, this, &KernelPanel::refresh);
    connect(&session.engine(), &Engine::jobsChanged, this, &KernelPanel::refresh);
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
        if (const std::optional<JobStatus> job = m_session.engine().shownJob())
            m_session.engine().cancel(job->id);
    });
    QWidget* bar = row({m_examples, open, save, m_target, m_limit, m_check, m_run, m_cancel});
    qobject_cast<QBoxLayout*>(bar->layout())->insertStretch(3);
    return bar;
}

void KernelPanel::listExamples(QMenu* menu)
{
    menu->clear();
    for (const KernelExample& example : kernelExamples(kernelTextureOf(*m_session.pane())))
        menu->addAction(toQt(example.title), [this, source = toQt(example.source)] {
            m_offered.reset();
            m_editor->replaceAll(source);
            showReport({});
        });
}

void KernelPanel::openSource()
{
    chooseFileToOpen(this, tr("Open Kernel"), tr("CUDA (*.cu *.cuh);;All files (*)"), [this](const Path& path) {
        const Result<std::string> text = attempting(fmt::format("read {}", path.string()), readTextFile(path, kMiB));
        if (!text)
            return m_session.tell(text.error());
        m_editor->replaceAll(toQt(*text));
        showReport({});
    });
}

void KernelPanel::saveSource()
{
    saveAs(this, tr("Save Kernel"), "kernel.cu", tr("CUDA (*.cu)"), m_editor->toPlainText().toStdString(),
           [this](const Result<Path>& saved) {
               if (!saved)
                   m_session.tell(saved.error());
           });
}

/// The user's text is stored as it is typed, so that closing the window loses none of it.
void KernelPanel::keepText()
{
    if (m_isOffering || m_editor->toPlainText() == m_offered)
        return;
    m_offered.reset();
    QSettings().setValue("kernelSource", m_editor->toPlainText());
}

void KernelPanel::offerExample()
{
    if (!m_offered)
        return;
    const Pane* pane = m_session.pane();
    const Descriptor picture = Descriptor::of(Shape::TwoD, {}, 1, {Encoding::Unorm8, 4});
    const KernelTexture texture =
        pane != nullptr ? kernelTextureOf(*pane) : KernelTexture{picture, defaultSampler(picture)};
    if (const QString example = toQt(startingExample(texture).source); example != *m_offered) {
        m_offered = example;
        // On its way the editor is empty, which is not the user's doing.
        const QScopedValueRollback offering(m_isOffering, true);
        m_editor->setPlainText(example);
        showReport({});
    }
}

void KernelPanel::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

std::vector<const Pane*> KernelPanel::inputs() const
{
    const OpenArray* current = m_session.current();
    if (current == nullptr)
        return {};
    std::vector<const Pane*> panes{m_session.pane()};
    for (int row = 0; const OpenArray* other = m_session.arrays().at(row); ++row) {
        if (other != current && &other->device() == &current->device())
            panes.push_back(m_session.arrays().paneOf(other));
    }
    return panes;
}

void KernelPanel::refresh()
{
    if (!isVisible())
        return;
    offerExample();
    const Pane* pane = m_session.pane();
    const bool isBusy = m_session.engine().shownJob().has_value();
    QString whyNot = pane == nullptr ? tr("Open an array first.") : QString();
    enableUnless(m_examples, whyNot);
    whyNot = isBusy ? tr("Another job is still running.") : whyNot;
    enableUnless(m_check, whyNot);
    if (whyNot.isEmpty())
        whyNot = toQt(whyNoUserKernels(pane->array().device().info));
    if (whyNot.isEmpty() && choiceOf<Target>(m_target) == Target::Selection && !pane->selection())
        whyNot = tr("Nothing is selected.");
    enableUnless(m_run, whyNot);
    enableUnless(m_cancel, isBusy ? QString() : tr("Nothing is running."));

    QStringList lines;
    for (const Pane* input : inputs()) {
        const KernelTexture texture = kernelTextureOf(*input);
        lines << tr("tex%1, size%1: %2, for %3<%4>")
                     .arg(QString::number(lines.size()), input->array().name(),
                          toQt(fetchFunction(texture.descriptor.shape(), FetchCall::Plain)),
                          toQt(cudaTypeName(fetchTypeFormat(texture.descriptor, {texture.sampler}))));
    }
    lines << QString()
          << tr("at.x, y, z, layer, face, level; width, height, depth\nat.u, v, w: from 0 to 1\nat.direction: a unit "
                "vector\nat.coord: this place in tex0's coordinates");
    m_textures->setText(lines.join('\n'));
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
    for (const Pane* input : inputs())
        textures.push_back(kernelTextureOf(*input));
    m_session.run({}, CompileKernel{m_editor->toPlainText().toStdString(), textures}, tr("Compiling the kernel"), this,
                  [this](const KernelReport& report) {
                      showReport(report);
                      if (std::ranges::none_of(report.messages, &CompilerMessage::isError))
                          m_messages->insertItem(0, tr("It compiles."));
                      m_messages->show();
                  });
}

void KernelPanel::run()
{
    Pane& pane = *m_session.pane();
    KernelCode kernel{m_editor->toPlainText().toStdString(), {}, 1.0 * m_limit->value()};
    for (const Pane* input : inputs())
        kernel.textures.emplace_back(input->array().id(), kernelTextureOf(*input).sampler);
    const Target target = choiceOf<Target>(m_target).value_or(Target::WholeArray);
    if (target == Target::NewArray) {
        auto* dialog = new NewArrayDialog(this, m_session);
        dialog->askOnlyFor(pane.descriptor(), tr("Run"), [=, this](const Descriptor& descriptor) {
            m_session.open(tr("Kernel Result %1").arg(m_session.arrays().rowCount() + 1),
                           KernelResult{kernel, descriptor});
        });
        connect(&m_session, &Session::currentChanged, dialog, &QDialog::reject);
        return dialog->open();
    }
    const Region region =
        target == Target::Selection ? pane.selection().value_or(pane.shownRegion()) : pane.shownRegion();
    pane.array().send(
        RunKernel{kernel, target == Target::WholeArray ? EditPart() : partOfRegion(pane.descriptor(), region)});
}

} // namespace tb::ui
