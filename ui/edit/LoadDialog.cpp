#include "ui/edit/LoadDialog.h"

#include "import/FileOrder.h"
#include "io/FaceNames.h"
#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
#include "ui/edit/LoadText.h"
#include "ui/state/Frames.h"
#include "ui/state/Titles.h"
#include "view/AnnotationPainter.h"

#include <QCheckBox>
#include <QPainter>
#include <QPushButton>
#include <QScopedValueRollback>

namespace tb::ui {
namespace {

// The rows of the list of sources. Open arrays follow, each with its id.
constexpr int kFilesSource = 0;
constexpr int kClipboardSource = 1;

constexpr int kEveryInputLayer = -1;
constexpr QSize kInputPictureSize(440, 330);

/// A volume's other two slices stay where they are.
void showLoadedImage(Pane& pane, const PickedTexel& texel)
{
    ViewSettings view = pane.valueView();
    chooseImageOf(pane.descriptor(), texel, view);
    view.column = pane.view().column;
    view.row = pane.view().row;
    pane.setValueView(view);
}

} // namespace

LoadDialog::LoadDialog(QWidget* parent, Session& session, Pane& pane, const Start& start)
    : ArrayDialog(parent, pane, tr("Load into %1").arg(pane.array().name()), tr("Load")), m_session(session),
      m_target(pane), m_preparer(session, pane), m_followsFaceName(!start.image)
{
    m_updating = true;
    addSourceRows();
    m_place.emplace(*this, pane.descriptor(), start.image.value_or(pane.shownRegion()), start.action);
    addReadingRows();
    addPreview();
    m_openAsNew = addOtherButton("openAsNew", tr("Open as &New Array"));
    connect(m_openAsNew, &QPushButton::clicked, this, [this, openAsNew = start.openAsNew] {
        reject();
        openAsNew(m_files);
    });
    connect(m_place->actionBox(), &QComboBox::activated, this, [this] {
        m_followsInput = !m_place->replaces();
        resetTaken();
    });
    connect(m_source, &QComboBox::currentIndexChanged, this, &LoadDialog::chooseSource);
    connect(&m_preparer, &InputPreparer::progressed, this, &LoadDialog::refresh);
    connect(&pane.array(), &QObject::destroyed, &m_preparer, [this] {
        m_classification.cancel();
        m_preparer.choose({});
    });
    m_updating = false;

    if (start.usesClipboard)
        m_source->setCurrentIndex(kClipboardSource);
    else
        chooseFiles(start.files);
    if (start.usesClipboard || !start.files.empty())
        m_place->actionBox()->setFocus();
    else
        m_chooseFiles->setFocus();
}

void LoadDialog::addSourceRows()
{
    m_source = named(new QComboBox, "source", tr("Source"));
    m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_source->setMinimumContentsLength(26);
    m_source->addItems({QString(), tr("The clipboard")});
    for (int index = 0; const OpenArray* array = m_session.arrays().at(index); ++index) {
        const QString title = array == &m_target.array() ? tr("This array") : tr("Array: %1").arg(array->name());
        addChoice(m_source, title, array->id());
    }
    m_chooseFiles = named(new QPushButton(tr("F&iles…")), "chooseFiles", tr("Choose files"));
    auto* folder = named(new QPushButton(tr("F&older…")), "chooseFolder", tr("Choose a folder"));
    connect(m_chooseFiles, &QPushButton::clicked, this, [this] {
        chooseImageFiles(this, tr("Choose Files to Load"),
                         [this](const std::vector<Path>& paths) { chooseFiles(inShellOrder(paths)); });
    });
    connect(folder, &QPushButton::clicked, this, [this] {
        chooseFolder(this, tr("Choose a Folder to Load"), [this](const Path& path) { chooseFiles({path}); });
    });
    form()->addRow(tr("So&urce"), m_source);
    form()->addRow(QString(), row({m_chooseFiles, folder}));
}

void LoadDialog::addReadingRows()
{
    m_from = addCount("from", tr("&Take"), 0, 0, 0);
    m_layout = addChoices("layout", tr("Layout"), {tr("As detected")});
    for (const CubeLayout each : kCubeLayouts)
        addChoice(m_layout, layoutTitle(each), each);
    m_yaw->setRange(-360, 360);
    m_yaw->setDecimals(1);
    m_yaw->setSingleStep(15);
    m_yaw->setSuffix(QStringLiteral("°"));
    form()->addRow(tr("&Yaw"), m_yaw);
    watch({m_yaw});
    m_mirror = addSwitch("mirror", tr("Mirror &X (OpenEXR, USD)"));
    m_scale = addSwitch("scale", {});
    m_cut = addSwitch("cut", {});
}

void LoadDialog::addPreview()
{
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setFrameShape(QFrame::StyledPanel);
    m_picture->setFixedSize(kInputPictureSize);
    m_sizes->setAlignment(Qt::AlignTop);
    m_sizes->setMinimumHeight(2 * fontMetrics().lineSpacing());
    auto* column = new QVBoxLayout;
    column->addWidget(m_picture);
    column->addWidget(m_sizes, 1);
    body()->addLayout(column);
}

void LoadDialog::chooseFiles(const std::vector<Path>& paths)
{
    m_files = paths;
    m_source->setItemText(kFilesSource, paths.empty() ? tr("No file chosen") : inputFilesTitle(paths));
    if (m_source->currentIndex() == kFilesSource)
        chooseSource();
    else
        m_source->setCurrentIndex(kFilesSource);
    // From here on, Enter accepts.
    if (!paths.empty())
        m_place->actionBox()->setFocus();
}

void LoadDialog::chooseSource()
{
    m_classification.cancel();
    m_isClassifying = false;
    m_picture->clear();
    {
        const QScopedValueRollback updating(m_updating, true);
        m_layout->setCurrentIndex(0);
        m_yaw->setValue(0);
        m_mirror->setChecked(false);
        m_scale->setChecked(false);
        m_cut->setChecked(false);
    }
    if (const auto id = choiceOf<ArrayId>(m_source)) {
        m_preparer.choose(*id);
        const OpenArray* other = m_session.arrays().find(*id);
        return chooseReplacing(other != nullptr && looksLikeCubes(other->descriptor()));
    }
    if (m_source->currentIndex() == kClipboardSource) {
        const Result<Snapshot> clip = m_session.clipboard().contents();
        m_preparer.choose(clip ? ChosenInput(*clip) : clip.error());
        return chooseReplacing(!clip || looksLikeCubes(clip->descriptor));
    }
    if (m_files.empty()) {
        m_preparer.choose(Error(ErrorKind::BadArgument, tr("Choose files, a folder or another source.").toStdString()));
        return resetTaken();
    }
    m_preparer.choose(m_files);
    m_isClassifying = true;
    m_classification.run({.device = m_target.array().state().device}, InputLooksLikeCubes{m_files},
                         [this](const Result<bool>& areCubes) {
                             if (const auto face = faceFromFileName(m_files.front());
                                 face && m_followsFaceName && m_files.size() == 1)
                                 m_place->setFace(face->face);
                             m_isClassifying = false;
                             chooseReplacing(areCubes.value_or(false));
                         });
    refresh();
}

void LoadDialog::chooseReplacing(bool asCube)
{
    if (m_followsInput && m_place->replaces()) {
        const QScopedValueRollback updating(m_updating, true);
        m_place->setAction(asCube ? LoadAction::ReplaceCube : LoadAction::ReplaceImage);
    }
    resetTaken();
}

/// Replacing takes one of the input's layers, and inserting takes all unless the user picks one.
void LoadDialog::resetTaken()
{
    {
        const QScopedValueRollback updating(m_updating, true);
        m_from->setMinimum(m_place->replaces() ? 0 : kEveryInputLayer);
        m_from->setSpecialValueText(m_place->replaces() ? QString() : tr("All that it has"));
        m_from->setValue(m_from->minimum());
    }
    refresh();
}

InputReading LoadDialog::reading() const
{
    InputReading result{.scales = m_scale->isChecked()};
    if (m_cut->isChecked())
        result.grid = m_grid;
    if (m_from->value() != kEveryInputLayer)
        result.from = countOf(m_from);
    if (isCube(m_target.descriptor().shape()) && m_place->action() != LoadAction::ReplaceImage) {
        result.layout = choiceOf<CubeLayout>(m_layout);
        result.yawDegrees = isProjection(result.layout.value_or(CubeLayout::Equirect)) ? m_yaw->value() : 0;
        result.mirror = m_mirror->isChecked();
    }
    return result;
}

void LoadDialog::refresh()
{
    const QScopedValueRollback updating(m_updating, true);
    m_place->showRows();
    m_openAsNew->setVisible(std::holds_alternative<std::vector<Path>>(m_preparer.input()));
    const Result<InputSlot> slot = slotOfPlace(m_target.descriptor(), m_place->place());
    if (!slot)
        return showProblem(toQt(slot.error().message()));
    if (!m_isClassifying)
        m_preparer.prepare(*slot, reading(), canvasViewport(m_picture->contentsRect().size(), devicePixelRatioF()));
    showReadingRows(*slot);
    showPreview();
    const Result<QString> remark = judge(*slot);
    if (remark)
        return showFine(*remark);
    showProblem(toQt(remark.error().message()));
    // Neither waiting nor an empty form is a mistake.
    if (remark.error().kind == ErrorKind::Cancelled || (m_source->currentIndex() == kFilesSource && m_files.empty()))
        setProblemText(findChild<QLabel*>("feedback"), toQt(remark.error().message()), false);
}

/// The rows stay as they are while a plan is under way, so that the one in use keeps the focus.
void LoadDialog::showReadingRows(const InputSlot& slot)
{
    const bool hasInput = !std::holds_alternative<Error>(m_preparer.input());
    const auto& planned = m_preparer.plan();
    if (!planned && isVisible())
        return;
    const InputPlan* plan = planned && *planned ? &**planned : nullptr;
    setRowVisible(m_layout, slot.takesCubes && hasInput);
    setRowVisible(m_mirror, slot.takesCubes && hasInput);
    setRowVisible(m_yaw, plan != nullptr ? isProjection(plan->layout) : reading().yawDegrees != 0);
    setRowVisible(m_from, plan != nullptr && plan->layers > 1);
    setRowVisible(m_scale, plan != nullptr && plan->needsScaling);
    if (!m_cut->isChecked())
        m_grid = plan != nullptr ? fittingGrid(*plan, slot) : std::nullopt;
    setRowVisible(m_cut, m_grid.has_value());
    if (m_grid)
        m_cut->setText(tr("&Cut into %1").arg(toQt(counted(m_grid->slices, layerNoun(slot.array.shape())))));
    m_sizes->setText(plan != nullptr ? inputSizesText(*plan, slot) : QString());
    const bool isDetected = plan != nullptr && plan->layout && m_layout->currentIndex() == 0;
    m_layout->setItemText(0, isDetected ? tr("Detected: %1").arg(layoutTitle(*plan->layout)) : tr("As detected"));
    if (plan == nullptr)
        return;
    m_scale->setText(scalingOfferText(*plan, slot));
    const bool areFaces = !slot.takesCubes && isCube(plan->descriptor.shape()) && m_from->value() >= 0;
    const Shape own = plan->descriptor.shape();
    m_from->setPrefix(toQt(capitalized(slot.takesCubes ? "cube" : (isCube(own) ? "image" : layerNoun(own)))) + ' ');
    m_from->setSuffix(areFaces ? tr(" (%1)").arg(toQt(imageName(plan->descriptor, countOf(m_from)))) : QString());
    const int before = m_from->value();
    m_from->setMaximum(static_cast<int>(plan->layers) - 1);
    if (m_from->value() != before)
        refresh();
}

void LoadDialog::showPreview()
{
    const auto& preview = m_preparer.preview();
    if (preview && *preview) {
        QImage picture = toImage((*preview)->drawn.frame).copy();
        picture.setDevicePixelRatio(devicePixelRatioF());
        QPainter painter(&picture);
        paintAnnotations(painter, (*preview)->drawn.annotations, devicePixelRatioF());
        painter.end();
        m_picture->setPixmap(QPixmap::fromImage(picture));
    } else if (preview || (m_preparer.plan() && !*m_preparer.plan())) {
        m_picture->setText(tr("No preview"));
    } else if (m_picture->pixmap().isNull()) {
        m_picture->setText(tr("Loading the preview…"));
    }
}

Result<QString> LoadDialog::judge(const InputSlot& slot) const
{
    const Failure waiting = failWith(ErrorKind::Cancelled, tr("Reading the input…"));
    if (!m_preparer.plan())
        return waiting;
    const InputPlan plan = TB_TRY(*m_preparer.plan());
    // A damaged file is worth knowing of before any other problem is mended.
    if (const auto& preview = m_preparer.preview();
        preview && !*preview && preview->error().kind == ErrorKind::DamagedFile)
        return Failure(preview->error());
    const OpenArray& array = m_target.array();
    const Descriptor after = TB_TRY(checkLoading(plan, slot, reading(), m_place->place(), array.limits()));
    if (const auto memory = array.device().memory; !m_place->replaces() && memory && arrayBytes(after) > memory->free)
        return failWith(ErrorKind::OutOfMemory,
                        tr("The new array needs %1, and the device has %2 free.")
                            .arg(toQt(formatBytes(arrayBytes(after))), toQt(formatBytes(memory->free))));
    if (!m_preparer.preview())
        return waiting;
    const Notes notes = TB_TRY(*m_preparer.preview()).notes;
    QStringList remarks{inputMipsText(plan, slot), toQt(notesText(notes))};
    if (!m_place->replaces())
        remarks.prepend(tr("Becomes %1; %2.").arg(toQt(summary(after)), toQt(formatBytes(arrayBytes(after)))));
    remarks.removeAll(QString());
    return remarks.join(' ');
}

void LoadDialog::accept()
{
    const LayerPlace place = m_place->place();
    if (!slotOfPlace(m_target.descriptor(), place).and_then([this](const InputSlot& slot) { return judge(slot); }))
        return;
    m_target.array().send(ApplyEdit{m_preparer.edit(place)},
                          [pane = QPointer(&m_target), texel = m_place->firstTexel()] {
                              if (pane)
                                  showLoadedImage(*pane, texel);
                          });
    done(Accepted);
}

} // namespace tb::ui
