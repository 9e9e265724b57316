#include "ui/import/FaceSlots.h"

#include "io/FileNames.h"
#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
#include "ui/state/Frames.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"

#include <QAbstractItemView>
#include <QGridLayout>
#include <QPushButton>

namespace tb::ui {
namespace {

constexpr int kSlotSide = 124;

} // namespace

FaceSlots::FaceSlots()
    : m_cubes(1), m_cubeChooser(named(new QComboBox, "shownCube", tr("Cube"))), m_seamText(plainLabel("seamText")),
      m_mend(named(new QPushButton(tr("Mend Seams")), "mendSeams")),
      m_mendAll(named(new QPushButton(tr("Mend All Cubes")), "mendAllCubes"))
{
    // The pictures touch, so that a seam shows; the controls lie on top of them.
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    grid->addWidget(buildCubeControls(), 0, 2, 1, 2);
    for (size_t face = 0; face < kFaces; ++face) {
        const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
        grid->addWidget(buildSlot(face), static_cast<int>(cell.row), static_cast<int>(cell.column));
    }
    m_seamText->setFixedSize(2 * kSlotSide, kSlotSide);
    m_seamText->setContentsMargins(10, 4, 0, 0);
    m_seamText->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    grid->addWidget(m_seamText, 2, 2, 1, 2);
    listCubes();
}

QWidget* FaceSlots::buildCubeControls()
{
    auto* controls = new QWidget;
    controls->setFixedSize(2 * kSlotSide, kSlotSide);
    auto* layout = new QVBoxLayout(controls);
    layout->setContentsMargins(10, 0, 0, 8);
    layout->addWidget(m_cubeChooser);
    layout->addStretch();
    for (QPushButton* button : {m_mend, m_mendAll}) {
        button->setAutoDefault(false);
        layout->addWidget(button);
    }
    layout->addStretch();
    m_cubeChooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_cubeChooser->view()->setMinimumWidth(3 * kSlotSide);
    connect(m_cubeChooser, &QComboBox::activated, this, [this] {
        m_hasUserActed = true;
        showCube();
    });
    connect(m_mend, &QPushButton::clicked, this, [this] { mendSeams(shownCube(), shownCube() + 1); });
    connect(m_mendAll, &QPushButton::clicked, this, [this] { mendSeams(0, m_cubes.size()); });
    return controls;
}

QWidget* FaceSlots::buildSlot(size_t face)
{
    Slot& slot = m_slots[face];
    const QString label = toQt(faceLabel(face));
    const auto objectName = [&](const char* kind) { return (kind + label).toLatin1(); };
    slot.picture = named(new QLabel, objectName("picture"));
    slot.picture->setFixedSize(kSlotSide, kSlotSide);
    slot.picture->setScaledContents(true);
    slot.picture->setAutoFillBackground(true);
    slot.picture->setBackgroundRole(QPalette::Base);
    slot.badSides = new QFrame(slot.picture);
    slot.badSides->resize(kSlotSide, kSlotSide);
    slot.source = named(new QComboBox, objectName("source"), tr("Source of face %1").arg(label));
    slot.source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    slot.source->setPlaceholderText(tr("Missing"));
    slot.source->view()->setMinimumWidth(2 * kSlotSide);
    auto* caption = new QLabel(label);
    caption->setAutoFillBackground(true);
    caption->setMargin(3);
    QToolButton* turn = iconButton(objectName("turn"), "turn", tr("Turn face %1 clockwise").arg(label));
    QToolButton* flip = iconButton(objectName("flip"), "flip", tr("Flip face %1 left to right").arg(label));
    turn->setAutoRaise(false);
    flip->setAutoRaise(false);

    auto* layout = new QGridLayout(slot.picture);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->setSpacing(2);
    layout->addWidget(caption, 0, 0);
    layout->addWidget(turn, 0, 2);
    layout->addWidget(flip, 0, 3);
    layout->addWidget(slot.source, 2, 0, 1, 4);
    layout->setColumnStretch(1, 1);
    layout->setRowStretch(1, 1);

    for (const auto& [button, step] :
         {std::pair(turn, texel::Orientation().turned()), std::pair(flip, texel::Orientation().mirrored())}) {
        connect(button, &QToolButton::clicked, this, [this, face, next = step] {
            m_cubes[shownCube()].turn(face, next);
            noteChange();
        });
    }
    connect(slot.source, &QComboBox::activated, this, [this, face](int source) { choose(face, source); });
    return slot.picture;
}

void FaceSlots::offerFiles(const std::vector<Path>& files, const std::array<Path, kFaces>& assigned,
                           const FaceChoices& placed)
{
    m_found.clear();
    m_cubes.assign(1, CubeAssignment(files, assigned, placed));
    m_cubes.front().setMirrored(m_isMirrored);
    listCubes();
}

bool FaceSlots::offerCubes(const std::vector<std::array<Path, kFaces>>& found)
{
    if (found == m_found)
        return false;
    m_cubes.resize(std::max<size_t>(found.size(), 1));
    for (size_t cube = 0; cube < m_cubes.size(); ++cube) {
        if (cube >= found.size() || cube >= m_found.size() || found[cube] != m_found[cube])
            m_cubes[cube] = cube < found.size() ? CubeAssignment(found[cube]) : CubeAssignment();
        m_cubes[cube].setMirrored(m_isMirrored);
    }
    m_found = found;
    m_previews.clear();
    listCubes();
    return true;
}

const SeamReport* FaceSlots::seamsOf(size_t cube) const
{
    return m_knowsSeams && cube < m_previews.size() ? &m_previews[cube].seams : nullptr;
}

void FaceSlots::listCubes()
{
    std::vector<Path> firstFiles;
    firstFiles.reserve(m_found.size());
    for (const std::array<Path, kFaces>& files : m_found)
        firstFiles.push_back(files[files.front().empty() ? 1 : 0]);
    const FileNames names(firstFiles);
    size_t shown = std::min(shownCube(), m_cubes.size() - 1);
    bool isSettled = m_hasUserActed;
    m_cubeChooser->clear();
    for (size_t cube = 0; cube < m_found.size(); ++cube) {
        QString state;
        if (const SeamReport* seams = seamsOf(cube); seams != nullptr && seams->badCount() > 0)
            state = toQt(counted(seams->badCount(), "seam"));
        for (size_t face = 0; face < kFaces; ++face)
            state = m_cubes[cube].sourceOf(face) < 0 ? tr("incomplete") : state;
        m_cubeChooser->addItem(tr("Cube %1%2: %3")
                                   .arg(QString::number(cube), state.isEmpty() ? state : tr(" (%1)").arg(state),
                                        fromPath(names.of(firstFiles[cube]))));
        if (!state.isEmpty() && !std::exchange(isSettled, true))
            shown = cube;
    }
    m_cubeChooser->setCurrentIndex(static_cast<int>(shown));
    m_cubeChooser->setVisible(m_cubes.size() > 1);
    showCube();
}

void FaceSlots::showCube()
{
    const size_t cube = shownCube();
    const QStringList sources = m_cubes[cube].sourceTitles() << tr("Another File…");
    for (size_t face = 0; face < kFaces; ++face) {
        const Slot& slot = m_slots[face];
        slot.source->clear();
        slot.source->addItems(sources);
        slot.source->setCurrentIndex(m_cubes[cube].sourceOf(face));
        slot.picture->setPixmap(
            cube < m_previews.size() ? QPixmap::fromImage(toImage(m_previews[cube].faces[face]).copy()) : QPixmap());
    }
    showSeams();
}

void FaceSlots::showSeams()
{
    const SeamReport* known = seamsOf(shownCube());
    SeamReport seams = known != nullptr ? *known : SeamReport();
    size_t mendable = 0;
    for (size_t cube = 0; known != nullptr && cube < m_previews.size(); ++cube) {
        seams.badCubes += m_previews[cube].seams.badCount() > 0 ? 1 : 0;
        mendable += m_previews[cube].seams.mend ? 1 : 0;
    }
    const bool areOthersWorse = seams.badCubes > 0 && seams.badCount() == 0;
    seams.cubesChecked = areOthersWorse ? 1 : m_previews.size();
    QString text = known != nullptr ? toQt(seams.describe()) : QString();
    if (areOthersWorse)
        text += ' ' + tr("Seams show in %1.").arg(toQt(counted(seams.badCubes, "other cube")));
    setProblemText(m_seamText, text, seams.badCount() > 0);
    m_seamText->setToolTip(m_seamText->text());
    m_mend->setVisible(seams.mend.has_value());
    m_mendAll->setVisible(mendable > (seams.mend ? 1U : 0U));

    std::array<QString, kFaces> borders;
    const std::array sideNames{"top", "right", "bottom", "left"};
    for (const Seam& seam : seams.seams) {
        for (size_t end = 0; end < 2 && seam.isBad(); ++end)
            borders[seam.faces[end]] +=
                QStringLiteral("border-%1: 3px solid %2;")
                    .arg(sideNames[static_cast<size_t>(seam.sides[end])], severityColor(Severity::Error).name());
    }
    for (size_t face = 0; face < kFaces; ++face)
        m_slots[face].badSides->setStyleSheet(borders[face]);
}

void FaceSlots::choose(size_t face, int source)
{
    const size_t cube = shownCube();
    if (source + 1 < m_slots[face].source->count()) {
        m_cubes[cube].choose(face, source);
        return noteChange();
    }
    m_slots[face].source->setCurrentIndex(m_cubes[cube].sourceOf(face));
    chooseFileToOpen(this, tr("Face %1").arg(toQt(faceLabel(face))), imageFileFilter(),
                     [this, cube, face](const Path& path) {
                         if (cube < m_cubes.size())
                             m_cubes[cube].chooseFile(face, path);
                         noteChange();
                     });
}

void FaceSlots::mendSeams(size_t firstCube, size_t endCube)
{
    for (size_t cube = firstCube; cube < endCube; ++cube) {
        if (const SeamReport* seams = seamsOf(cube); seams != nullptr && seams->mend)
            m_cubes[cube].rearrange(*seams->mend);
    }
    noteChange();
}

void FaceSlots::noteChange()
{
    m_hasUserActed = true;
    m_knowsSeams = false;
    listCubes();
    Q_EMIT changed();
}

void FaceSlots::setMirrored(bool mirrored)
{
    if (std::exchange(m_isMirrored, mirrored) == mirrored)
        return;
    for (CubeAssignment& cube : m_cubes)
        cube.setMirrored(mirrored);
    showCube();
}

void FaceSlots::applyTo(ImportRequest& request) const
{
    for (size_t cube = 0; cube < m_cubes.size(); ++cube)
        m_cubes[cube].applyTo(request, cube, m_cubes.size() == 1);
}

void FaceSlots::setPreviews(std::vector<CubePreview> previews)
{
    m_previews = std::move(previews);
    m_knowsSeams = true;
    listCubes();
}

void FaceSlots::forgetSeams()
{
    m_knowsSeams = false;
    showSeams();
}

} // namespace tb::ui
