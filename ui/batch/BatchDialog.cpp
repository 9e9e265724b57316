#include "ui/batch/BatchDialog.h"

#include "batch/NameFields.h"
#include "edits/Steps.h"
#include "engine/jobs/BatchJobs.h"
#include "io/FileNames.h"
#include "ui/common/FileChooser.h"
#include "ui/common/PathField.h"
#include "ui/widgets/QtText.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QListWidget>

#include <algorithm>
#include <any>
#include <utility>
#include <vector>

namespace tb::ui {

BatchDialog::BatchDialog(QWidget* parent, Session& session, const OpenArray& array, BatchRecipe recipe, Wording wording)
    : FormDialog(parent, tr("Batch: the History of %1").arg(array.name()), tr("Start")), m_session(session),
      m_recipe(std::move(recipe)), m_wording(std::move(wording))
{
    suggestFiles(array);
    const int letter = fontMetrics().averageCharWidth();
    m_inputFolder->setMinimumWidth(40 * letter);
    m_filter->setPlaceholderText(tr("All images; or a pattern such as *_ao.png"));
    m_name->setToolTip(tr("For brick_ao.png, {name} is brick_ao and {base} is brick."));
    form()->addRow(tr("&Input folder"), withBrowseButton(m_inputFolder, true));
    form()->addRow(tr("Only these &files"), m_filter);
    form()->addRow(tr("&Output folder"), withBrowseButton(m_outputFolder, true));
    form()->addRow(tr("Output &name"), m_name);
    form()->addRow(tr("&Kind of file"), m_kind);
    auto* steps = new QVBoxLayout;
    steps->addWidget(new QLabel(tr("What is done to each file")));
    steps->addWidget(stepList(), 1);
    body()->addLayout(steps, 1);
    body()->setStretch(0, 1);

    m_command->setReadOnly(true);
    m_command->setTabChangesFocus(true);
    m_command->setFont(numberFont());
    m_command->setFixedHeight(3 * m_command->fontMetrics().lineSpacing() + 12);
    m_progress->setFormat(tr("%v of %m"));
    QSizePolicy policy = m_progress->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    m_progress->setSizePolicy(policy);
    m_progress->hide();
    auto* column = static_cast<QBoxLayout*>(layout());
    column->setSpacing(10);
    column->setStretch(1, 0);
    column->insertWidget(1, m_command);
    column->insertWidget(2, m_table, 1);
    column->insertWidget(3, m_progress);
    resize(std::min(155 * letter, 1200), std::min(44 * fontMetrics().height(), 680));

    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_command->toPlainText()); });
    connect(&session.engine(), &Engine::reported, this, [this](const std::any& report) {
        if (const auto* outcome = std::any_cast<FileOutcome>(&report); outcome != nullptr && m_job != JobId::None)
            showOutcome(*outcome);
    });
    watch({m_inputFolder, m_filter, m_outputFolder, m_name, m_kind});
    setPhase(Phase::Choosing);
    showFine(tr("Looking for files…"));
    BatchDialog::refresh();
}

void BatchDialog::suggestFiles(const OpenArray& array)
{
    std::error_code ignored;
    const Path& source = m_recipe.source;
    const Path folder = source.empty() ? lastFolder() : is_directory(source, ignored) ? source : source.parent_path();
    m_inputFolder->setText(fromPath(folder));
    m_outputFolder->setText(fromPath(folder / "converted"));
    m_filter->setText(fromPath(m_recipe.filter));
    m_name->setText(m_recipe.filter.empty() ? "{name}" : "{base}");
    for (const Encoder& encoder : encoders())
        m_kind->addItem(toQt(fmt::format("{} ({})", encoder.name, encoder.extensions.front())));
    const Path like = array.lastSave() ? array.lastSave()->path : Path("array") += extensionToKeep(array.state());
    if (const Result<const Encoder*> kind = encoderFor(like))
        m_kind->setCurrentIndex(static_cast<int>(*kind - encoders().data()));
}

QWidget* BatchDialog::stepList() const
{
    auto* list = named(new QListWidget, "batchSteps", tr("What is done to each file"));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setWordWrap(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    list->addItem(m_wording.loadingOptions.empty() ? tr("Load it")
                                                   : tr("Load it with %1").arg(toQt(m_wording.loadingOptions)));
    for (const Edit& step : m_recipe.pattern.steps)
        list->addItem(QStringLiteral("%1. %2").arg(list->count()).arg(fromPath(stepText(step).value_or(step.name()))));
    if (m_recipe.pattern.steps.empty())
        list->addItem(tr("The history has no steps, so it is only converted."));
    return list;
}

Result<Conversion> BatchDialog::pattern() const
{
    for (const QLineEdit* field : {m_inputFolder, m_outputFolder, m_name}) {
        if (field->text().isEmpty())
            return failWith(ErrorKind::BadArgument, tr("%1 is empty.").arg(field->accessibleName()));
    }
    std::string filter = toPath(m_filter->text().trimmed());
    if (filter.find('/') != std::string::npos)
        return failWith(ErrorKind::BadArgument, tr("The pattern is for the names of files, and so has no slash."));
    if (filter.find_first_of("*?[") == std::string::npos)
        filter = filter.empty() ? "*" : '*' + filter + '*';
    Conversion made = m_recipe.pattern;
    const Path input = lastFolder() / toPath(m_inputFolder->text());
    made.input.inputs = {input / filter};
    made.output.path =
        Path(escapeFields((input / toPath(m_outputFolder->text())).native())) / toPath(m_name->text()).relative_path();
    made.output.path += encoders()[m_kind->currentIndex()].extensions.front();
    return made;
}

void BatchDialog::refresh()
{
    const Result<Conversion> asked = pattern();
    const Result<std::string> command = asked.and_then(m_wording.command);
    const QString whyNone = command ? QString() : toQt(command.error().message());
    m_command->setPlainText(toQt(command.value_or("")));
    m_command->setPlaceholderText(asked ? whyNone : QString());
    enableUnless(m_copy, asPlainTooltip(whyNone));
    // Typing must not queue up a plan for each key.
    m_isPlanStale = m_isPlanning;
    if (!asked)
        return showPlanned(Failure(asked.error()));
    if (std::exchange(m_isPlanning, true))
        return;
    m_session.engine().run({}, PlanBatch{*asked}, {}, this, [this](const Result<BatchPlan>& plan) {
        m_isPlanning = false;
        m_isPlanStale ? refresh() : showPlanned(plan);
    });
}

void BatchDialog::showPlanned(const Result<BatchPlan>& plan)
{
    const bool starts = m_phase == Phase::Starting;
    setPhase(Phase::Choosing);
    m_progress->hide();
    m_table->showPlan(plan ? *plan : BatchPlan());
    if (!plan)
        return showProblem(toQt(plan.error().message()));
    showFine(toQt(fmt::format("{} to do. {}", counted(plan->conversions.size(), "file"), notesText(plan->notes))));
    if (starts)
        confirmAndRun(*plan);
}

void BatchDialog::accept()
{
    if (m_phase != Phase::Choosing)
        return;
    // The folders may have changed since they were listed.
    setPhase(Phase::Starting);
    refresh();
}

void BatchDialog::confirmAndRun(BatchPlan plan)
{
    std::vector<Path> replaced;
    for (size_t index = 0; index < plan.conversions.size(); ++index) {
        ExportRequest& output = plan.conversions[index].output;
        output.replace = std::ranges::binary_search(plan.existing, index);
        if (output.replace) {
            replaced.push_back(output.path);
        } else if (m_takenSeries.contains(output.path)) {
            output.replace = true;
            replaced.push_back(output.path.stem() += "_*" + output.path.extension().string());
        }
    }
    if (replaced.empty())
        return run(plan);
    confirm(this, tr("Replace %1?").arg(toQt(fileNames(replaced))), tr("Replace"),
            [this, agreed = std::move(plan)] { run(agreed); });
}

void BatchDialog::run(const BatchPlan& plan)
{
    m_outputs.clear();
    for (const Conversion& conversion : plan.conversions)
        m_outputs.push_back(conversion.output.path);
    m_takenSeries.clear();
    m_progress->setRange(0, m_table->rowCount());
    m_progress->setValue(0);
    m_progress->show();
    const std::string& device = m_session.device()->info.id;
    showFine(tr("Working on %1…").arg(toQt(device)));
    setPhase(Phase::Running);
    m_job = m_session.engine().run({.device = device}, RunBatch{plan}, tr("Batch").toStdString(), this,
                                   [this](const Result<void>& end) { showEnd(end); });
}

void BatchDialog::showOutcome(const FileOutcome& outcome)
{
    m_table->showOutcome(outcome);
    m_progress->setValue(m_table->saved() + m_table->failed());
    if (!outcome.result && outcome.result.error().remedy.setting == Setting::Replace &&
        outcome.index < m_outputs.size())
        m_takenSeries.insert(m_outputs[outcome.index]);
}

void BatchDialog::showEnd(const Result<void>& end)
{
    m_job = JobId::None;
    setPhase(Phase::Choosing);
    QStringList sentences;
    if (!end)
        sentences << toQt(end.error().message());
    sentences << toQt(fmt::format("Saved {} of {}.", m_table->saved(), counted(m_outputs.size(), "file")));
    if (m_table->failed() > 0)
        sentences << tr("%1 failed, as the top of the list shows.").arg(m_table->failed());
    if (!m_takenSeries.empty())
        sentences << tr("Start again to replace the files that exist.");
    showFine(sentences.join(' '));
    m_table->scrollToTop();
    findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Cancel)->setFocus();
}

void BatchDialog::reject()
{
    if (m_phase != Phase::Running)
        return FormDialog::reject();
    m_session.engine().cancel(m_job);
    showFine(tr("Cancelling…"));
    setPhase(Phase::Stopping);
}

void BatchDialog::setPhase(Phase phase)
{
    m_phase = phase;
    const bool isBusy = phase >= Phase::Running;
    for (int row = 0; row < form()->rowCount(); ++row)
        form()->itemAt(row, QFormLayout::FieldRole)->widget()->setEnabled(!isBusy);
    if (isBusy)
        enableUnless(findChild<QPushButton*>("accept"), tr("The batch is running."));
    named(findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Cancel), "batchClose")
        ->setText(phase == Phase::Running ? tr("Cancel") : tr("Close"));
}

} // namespace tb::ui
