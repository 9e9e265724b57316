#include "ui/save/SaveDialog.h"

#include "engine/jobs/ImportJobs.h"
#include "export/TensorExport.h"
#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
#include "ui/common/Saving.h"
#include "ui/state/RecentInputs.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTimer>

namespace tb::ui {
namespace {

std::string lossesText(const ExportPlan& plan, bool onlyUnasked = false)
{
    std::vector<std::string> texts;
    for (const Loss& loss : plan.losses) {
        if (!onlyUnasked || !loss.remedy.empty())
            texts.push_back(loss.text);
    }
    return join(texts, " ");
}

} // namespace

SaveDialog::SaveDialog(QWidget* parent, Session& session, const Pane& pane, std::function<void()> whenSaved)
    : FormDialog(parent, tr("Save %1").arg(pane.array().name()), tr("Save")), m_session(session), m_pane(pane),
      m_array(pane.array()), m_whenSaved(std::move(whenSaved)), m_path(named(new QLineEdit, "path", tr("File"))),
      m_eachLevel(named(new QCheckBox(tr("&Each mip level in files of its own")), "eachLevel")),
      m_keepValues(
          named(new QCheckBox(tr("Keep the &values: convert nothing, and clamp what does not fit")), "keepValues")),
      m_normalize(named(new QCheckBox(tr("&Scale the values to fit")), "normalize"))
{
    for (const Encoder& encoder : encoders())
        m_kind->addItem(toQt(fmt::format("{} ({})", encoder.name, encoder.extensions.front())));
    const Path suggested = suggestedDestination(m_array);
    rememberFolderOf(suggested);
    m_path->setText(fromPath(suggested));
    m_path->setMinimumWidth(fontMetrics().horizontalAdvance('m') * 28);
    listParts();
    listLayouts();
    if (m_array.lastSave())
        repeatChoices(*m_array.lastSave());
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);

    form()->addRow(tr("File"), row({m_path, browse}));
    form()->addRow(tr("&Kind"), m_kind);
    form()->addRow(tr("&Part"), m_part);
    form()->addRow(tr("Cube &layout"), m_layout);
    const Shape shape = m_array.descriptor().shape();
    QWidget* cells = row({m_cells, m_columns});
    cells->setFocusProxy(m_cells);
    form()->addRow(shape == Shape::ThreeD ? tr("Slice layo&ut") : tr("Layer layo&ut"), cells);
    form()->addRow(QString(), m_eachLevel);
    form()->addRow(QString(), m_keepValues);
    form()->addRow(QString(), m_normalize);
    form()->setRowVisible(m_layout, isCube(shape));
    form()->setRowVisible(cells, shape == Shape::ThreeD || shape == Shape::TwoDLayered);
    form()->setRowVisible(m_eachLevel, m_array.descriptor().levelCount() > 1);
    form()->setRowVisible(m_normalize, false);

    connect(browse, &QPushButton::clicked, this, [this] {
        chooseFileToSave(this, windowTitle(), m_path->text(), {},
                         [this](const Path& path) { m_path->setText(fromPath(path)); });
    });
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this](int kind) {
        if (!m_updating)
            m_path->setText(fromPath(toPath(m_path->text()).replace_extension(encoders()[kind].extensions.front())));
    });
    connect(&m_array, &QObject::destroyed, this, &QDialog::reject);
    connect(&m_array, &OpenArray::redefined, this, &QDialog::reject);
    watch({m_path, m_part, m_layout, m_cells, m_columns, m_eachLevel, m_keepValues, m_normalize});
    connect(&m_array, &OpenArray::settled, this, [this] {
        m_measured.reset();
        refresh();
    });
    m_path->setFocus();
    SaveDialog::refresh();
}

void SaveDialog::repeatChoices(const ExportRequest& last)
{
    if (last.series && m_array.descriptor().depth > 1)
        m_part->setCurrentIndex(m_part->count() - 1);
    if (last.layout && isCube(m_array.descriptor().shape()))
        m_layout->setCurrentText(layoutTitle(*last.layout));
    else if (last.layout == CubeLayout::HStrip || last.layout == CubeLayout::VStrip)
        selectChoice(m_cells, last.layout == CubeLayout::HStrip ? Cells::HStrip : Cells::VStrip);
    if (last.grid) {
        selectChoice(m_cells, Cells::Grid);
        m_columns->setValue(static_cast<int>(last.grid->columns));
    }
    m_eachLevel->setChecked(last.eachLevel);
    m_keepValues->setChecked(last.keepValues);
    m_normalize->setChecked(last.normalize);
    // They belong to that file, so another name starts afresh.
    const auto forget = [this, part = m_part->currentIndex(), layout = m_layout->currentIndex(), kept = last.keepValues,
                         scaled = last.normalize, cells = m_cells->currentIndex(), split = last.eachLevel] {
        if (m_part->currentIndex() == part)
            m_part->setCurrentIndex(0);
        if (m_layout->currentIndex() == layout)
            m_layout->setCurrentIndex(0);
        if (m_cells->currentIndex() == cells)
            m_cells->setCurrentIndex(0);
        if (split)
            m_eachLevel->setChecked(false);
        if (kept)
            m_keepValues->setChecked(false);
        if (scaled)
            m_normalize->setChecked(false);
    };
    connect(m_path, &QLineEdit::textChanged, this, forget, Qt::SingleShotConnection);
}

void SaveDialog::listParts()
{
    const Descriptor& descriptor = m_array.descriptor();
    const ViewSettings view = m_pane.valueView();
    const std::optional<SliceInfo>& slice = m_array.slice();
    if (slice && std::ranges::count(m_array.tags().source.omitted, Omission::Kind::Entries, &Omission::kind) > 0) {
        addChoice(m_part, tr("The whole tensor, with the other entries of its file"), Part::Whole);
        addChoice(m_part, tr("The whole tensor alone"), Part::OneEntry);
        m_session.engine().run({}, ListEntries{m_array.tags().source.path}, {}, this,
                               [this](const Result<std::vector<EntryInfo>>& entries) {
                                   m_sourceEntries = entries.value_or(m_sourceEntries);
                                   refresh();
                               });
    } else {
        addChoice(m_part, slice && !slice->isSameAsArray() ? tr("The whole tensor") : tr("The whole array"),
                  Part::Whole);
    }
    if (slice && !slice->isWhole())
        addChoice(m_part, tr("The slice %1").arg(toQt(slice->text())), Part::Slice);
    if (descriptor.levelCount() > 1)
        addChoice(m_part, tr("Mip level %1").arg(view.level), Part::Level);
    if (descriptor.shape() == Shape::CubemapLayered)
        addChoice(m_part, tr("Cube %1").arg(view.layer), Part::Layer);
    if (descriptor.depth > 1) {
        const QString image = toQt(capitalized(imageName(descriptor, shownImage(descriptor, view))));
        addChoice(m_part, descriptor.levelCount() > 1 ? tr("%1 of mip level %2").arg(image).arg(view.level) : image,
                  Part::Image);
        addChoice(m_part, tr("Each image in a file of its own"), Part::Series);
    }
}

void SaveDialog::listLayouts()
{
    for (QComboBox* box : {m_layout, m_cells})
        box->addItem(tr("As the kind of file suits"));
    for (const CubeLayout layout : kCubeLayouts)
        addChoice(m_layout, layoutTitle(layout), layout);
    addChoice(m_cells, tr("Horizontal strip"), Cells::HStrip);
    addChoice(m_cells, tr("Vertical strip"), Cells::VStrip);
    addChoice(m_cells, tr("Grid"), Cells::Grid);
    m_columns->setMaximum(static_cast<int>(layerCount(m_array.descriptor())));
    m_columns->setSuffix(tr(" across"));
    m_columns->setSpecialValueText(tr("About square"));
}

ExportRequest SaveDialog::request() const
{
    const Descriptor& descriptor = m_array.descriptor();
    const ViewSettings view = m_pane.valueView();
    const Part part = choiceOf<Part>(m_part).value_or(Part::Whole);
    const bool cube = isCube(descriptor.shape());
    ExportRequest request{lastFolder() / toPath(m_path->text())};
    if (part == Part::Level || part == Part::Image)
        request.part.level = view.level;
    if (part == Part::Layer || part == Part::Image)
        request.part.layer = cube ? view.layer : shownImage(descriptor, view);
    if (cube && part == Part::Image)
        request.part.face = view.face;
    else if (cube)
        request.layout = choiceOf<CubeLayout>(m_layout);
    const bool isStack = descriptor.shape() == Shape::ThreeD || descriptor.shape() == Shape::TwoDLayered;
    if (const auto cells = choiceOf<Cells>(m_cells); cells && isStack && part <= Part::Level) {
        const auto columns = static_cast<size_t>(m_columns->value());
        const size_t count = descriptor.levelExtent(request.part.level.value_or(0)).depth;
        if (cells != Cells::Grid)
            request.layout = cells == Cells::HStrip ? CubeLayout::HStrip : CubeLayout::VStrip;
        else
            request.grid = columns == 0 ? kAnyGrid : SliceGrid::full(columns, divideRoundingUp(count, columns));
    }
    request.takesSlice = part == Part::Slice;
    request.carriesEntries = part == Part::Whole;
    request.series = part == Part::Series;
    request.eachLevel = m_eachLevel->isChecked() && !request.part.level;
    request.keepValues = m_keepValues->isChecked();
    request.normalize = m_normalize->isChecked() && !request.keepValues;
    return request;
}

Result<ExportPlan> SaveDialog::plan()
{
    ExportPlan first = TB_TRY(planSave(m_array.descriptor(), m_array.tags(), m_array.slice(), request()));
    if (const std::optional<Loss> skipped = TB_TRY(lossOfSkipped(first, m_sourceEntries)))
        first.losses.push_back(*skipped);
    if (first.needsSpan && m_measured != first.texels)
        measure(first.texels);
    if (!first.needsSpan || !m_span)
        return first;
    const ValueSpan span = TB_TRY(*m_span);
    return planSave(m_array.descriptor(), m_array.tags(), m_array.slice(), request(), span);
}

bool SaveDialog::replacesChanges(const ExportPlan& plan) const
{
    return plan.replacesSource && plan.files.size() == 1 && m_array.state().filesHaveChanged;
}

void SaveDialog::measure(const Region& texels)
{
    m_measured = texels;
    m_span.reset();
    m_session.engine().run(m_array.target(), MeasureSpan{texels}, {}, this,
                           [this, texels](const Result<ValueSpan>& span) {
                               if (m_measured != texels)
                                   return;
                               m_span = span;
                               refresh();
                               if (std::exchange(m_acceptsWhenMeasured, false) && isVisible())
                                   accept();
                           });
}

void SaveDialog::refresh()
{
    const QScopedValueRollback updating(m_updating, true);
    const ExportRequest asked = request();
    enableUnless(m_layout, isCube(m_array.descriptor().shape()) && !asked.part.face
                               ? QString()
                               : tr("Only whole cubes have a layout."));
    enableUnless(m_cells, asked.series || asked.part.layer ? tr("A strip or grid holds all the images.") : QString());
    m_columns->setVisible(asked.grid.has_value());
    enableUnless(m_eachLevel, asked.part.level ? tr("The chosen part is of one mip level.") : QString());
    const Result<ExportPlan> planned = plan();
    if (!planned)
        return showProblem(toQt(planned.error().cause));
    m_kind->setCurrentIndex(static_cast<int>(planned->encoder - encoders().data()));
    if (planned->needsSpan)
        return showFine(tr("Looking at the values…"));
    const auto clamping = std::ranges::find(planned->losses, Loss::Kind::Range, &Loss::kind);
    form()->setRowVisible(m_normalize, clamping != planned->losses.end() || asked.normalize);
    if (clamping != planned->losses.end())
        return showProblem(tr("%1 Scale them or keep them, as offered above, or choose another kind of file.")
                               .arg(toQt(clamping->text)));
    const QString losses =
        replacesChanges(*planned)
            ? tr("The file has changed since it was read. This save replaces what was written to it since.\n%1")
                  .arg(toQt(lossesText(*planned)))
                  .trimmed()
        : planned->losses.empty() ? tr("Nothing is lost.")
                                  : tr("This save loses something: %1").arg(toQt(lossesText(*planned)));
    showFine((losses + '\n' + toQt(notesText(planned->notes))).trimmed());
}

void SaveDialog::accept()
{
    const Result<ExportPlan> planned = plan();
    m_acceptsWhenMeasured = planned && planned->needsSpan;
    if (!planned || planned->needsSpan || std::ranges::count(planned->losses, Loss::Kind::Range, &Loss::kind) > 0)
        return;
    if (checkLosses(*planned))
        return saveIfAgreed(*planned);
    confirm(this, tr("%1 Save all the same?").arg(toQt(lossesText(*planned, true))), tr("Save Without"),
            [this, agreed = *planned] { saveIfAgreed(agreed); });
}

void SaveDialog::saveIfAgreed(const ExportPlan& plan)
{
    if (replacesChanges(plan)) {
        ExportPlan agreed = plan;
        agreed.replace = true;
        confirm(this,
                tr("%1 has changed since it was read. Replace what was written to it since?")
                    .arg(fromPath(agreed.files.front().path.filename())),
                tr("Replace"), [this, agreed] { save(agreed); });
        return;
    }
    if (const auto asked = confirmDestinations(this, plan, [this](const ExportPlan& agreed) { save(agreed); }); !asked)
        showProblem(toQt(asked.error().cause));
}

void SaveDialog::save(const ExportPlan& plan)
{
    const Path first = plan.files.front().path;
    rememberFolderOf(first);
    const auto tell = [&session = m_session, array = QPointer(&m_array), whenSaved = m_whenSaved, first,
                       asked = request(), count = plan.files.size()](const Result<Notes>& notes) {
        if (!notes)
            return session.tell(notes.error());
        if (array && !asked.part.level && !asked.part.layer && !asked.takesSlice)
            array->setLastSave(asked);
        if (count == 1)
            addRecentInputs({first});
        else if (array && !array->isModified())
            addRecentInputs(inputsOf(array->state().source));
        const QString what =
            count == 1 ? fromPath(first) : tr("%1 files in %2").arg(count).arg(fromPath(first.parent_path()));
        session.tell({Severity::Success, tr("Saved %1. %2").arg(what, toQt(notesText(*notes))).trimmed()});
        if (array && !array->isModified() && whenSaved)
            QTimer::singleShot(0, array, whenSaved);
    };
    m_session.engine().save(m_array.id(), plan, {&m_session, tell});
    FormDialog::accept();
}

void offerToSave(QMessageBox& question, Session& session, OpenArray& array, const std::function<void()>& whenSaved)
{
    QPushButton* save = named(question.addButton(SaveDialog::tr("Save…"), QMessageBox::AcceptRole), "saveFirst");
    enableUnless(save, array.isIdle() ? QString() : SaveDialog::tr("An edit is still under way."));
    QObject::connect(
        save, &QPushButton::clicked, &array,
        [&session, &array, whenSaved, window = question.parentWidget()] {
            session.setCurrent(&array);
            (new SaveDialog(window, session, *session.pane(), whenSaved))->open();
        },
        Qt::QueuedConnection);
}

} // namespace tb::ui
