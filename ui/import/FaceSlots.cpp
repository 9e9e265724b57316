#include "ui/import/FaceSlots.h"

#include "model/DescriptorText.h"
#include "ui/common/FileChooser.h"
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
    : m_seamText(plainLabel("seamText")), m_mend(named(new QPushButton(tr("Mend Seams")), "mendSeams"))
{
    // The pictures touch, so that a seam shows; the controls lie on top of them.
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->setSizeConstraint(QLayout::SetFixedSize);
    for (size_t face = 0; face < kFaces; ++face) {
        const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
        grid->addWidget(buildSlot(face), static_cast<int>(cell.row), static_cast<int>(cell.column));
    }
    m_seamText->setFixedSize(2 * kSlotSide, kSlotSide);
    m_seamText->setContentsMargins(10, 4, 0, 0);
    m_seamText->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    grid->addWidget(m_seamText, 2, 2, 1, 2);
    grid->addWidget(m_mend, 0, 2, 1, 2, Qt::AlignCenter);
    m_mend->setAutoDefault(false);
    connect(m_mend, &QPushButton::clicked, this, &FaceSlots::mendSeams);
    setSeams(std::nullopt);
    offerCells();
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
            m_slots[face].orientation = m_slots[face].orientation.then(next);
            Q_EMIT changed();
        });
    }
    connect(slot.source, &QComboBox::activated, this, [this, face](int source) { choose(face, source); });
    return slot.picture;
}

void FaceSlots::offerFiles(const std::vector<Path>& files, const std::array<Path, kFaces>& assigned,
                           const FaceChoices& placed)
{
    m_files = files;
    for (size_t face = 0; face < kFaces; ++face) {
        const auto found = std::ranges::find(files, assigned[placed[face].source]);
        m_slots[slotOf(face)].chosen = found == files.end() ? -1 : static_cast<int>(found - files.begin());
        m_slots[slotOf(face)].orientation = placed[face].orientation.then(m_slots[slotOf(face)].orientation);
    }
    listSources();
}

void FaceSlots::offerCells()
{
    m_files.clear();
    for (size_t face = 0; face < kFaces; ++face)
        m_slots[slotOf(face)].chosen = static_cast<int>(face);
    listSources();
}

void FaceSlots::listSources()
{
    QStringList sources;
    for (const Path& file : m_files)
        sources << fromPath(file.filename());
    if (offersFiles())
        sources << tr("Another File…");
    for (size_t face = 0; face < kFaces && !offersFiles(); ++face)
        sources << tr("From %1").arg(toQt(faceLabel(face)));
    for (const Slot& slot : m_slots) {
        slot.source->clear();
        slot.source->addItems(sources);
        slot.source->setCurrentIndex(slot.chosen);
    }
}

void FaceSlots::choose(size_t face, int source)
{
    if (offersFiles() && source == static_cast<int>(m_files.size())) {
        m_slots[face].source->setCurrentIndex(m_slots[face].chosen);
        chooseFileToOpen(this, tr("Face %1").arg(toQt(faceLabel(face))), imageFileFilter(),
                         [this, face](const Path& path) {
                             m_files.push_back(path);
                             listSources();
                             choose(face, static_cast<int>(m_files.size()) - 1);
                         });
        return;
    }
    // Taking another face's source swaps the two; a missing face just shares it.
    const int before = m_slots[face].chosen;
    for (Slot& slot : m_slots)
        slot.chosen = slot.chosen == source && before >= 0 ? before : slot.chosen;
    m_slots[face].chosen = source;
    for (const Slot& slot : m_slots)
        slot.source->setCurrentIndex(slot.chosen);
    Q_EMIT changed();
}

void FaceSlots::setMirrored(bool mirrored)
{
    if (std::exchange(m_isMirrored, mirrored) == mirrored)
        return;
    std::swap(m_slots[0].chosen, m_slots[1].chosen);
    std::swap(m_slots[0].orientation, m_slots[1].orientation);
    for (Slot& slot : m_slots) {
        slot.orientation = slot.orientation.mirrored();
        slot.source->setCurrentIndex(slot.chosen);
    }
}

void FaceSlots::applyTo(ImportRequest& request) const
{
    for (size_t face = 0; face < kFaces; ++face) {
        const Slot& slot = m_slots[slotOf(face)];
        request.faces[face] = {offersFiles() ? face : static_cast<size_t>(slot.chosen),
                               m_isMirrored ? slot.orientation.mirrored() : slot.orientation};
        if (offersFiles() && slot.chosen >= 0)
            request.faceFiles[face] = m_files[slot.chosen];
    }
    if (request.faceFiles != std::array<Path, kFaces>{})
        request.inputs.clear();
}

void FaceSlots::setSeams(const std::optional<SeamReport>& seams)
{
    m_seams = seams;
    QString text = seams ? toQt(seams->describe()) : QString();
    // The slots change every cube alike.
    if (seams && seams->mend && !seams->mendSuitsAll)
        text += ' ' + tr("Ctrl+K does that after the import.");
    setProblemText(m_seamText, text, seams && seams->badCount() > 0);
    m_seamText->setToolTip(m_seamText->text());
    m_mend->setVisible(seams && seams->mend && seams->mendSuitsAll);
    std::array<QString, kFaces> borders;
    const std::array sideNames{"top", "right", "bottom", "left"};
    for (const Seam& seam : seams ? seams->seams : std::vector<Seam>()) {
        for (size_t end = 0; end < 2 && seam.isBad(); ++end)
            borders[seam.faces[end]] +=
                QStringLiteral("border-%1: 3px solid %2;")
                    .arg(sideNames[static_cast<size_t>(seam.sides[end])], severityColor(Severity::Error).name());
    }
    for (size_t face = 0; face < kFaces; ++face)
        m_slots[face].badSides->setStyleSheet(borders[face]);
}

void FaceSlots::mendSeams()
{
    const std::array<Slot, kFaces> before = m_slots;
    for (size_t face = 0; face < kFaces; ++face) {
        const FaceChoice& choice = (*m_seams->mend)[face];
        Slot& slot = m_slots[face];
        slot.chosen = before[choice.source].chosen;
        slot.orientation = before[choice.source].orientation.then(choice.orientation);
        slot.source->setCurrentIndex(slot.chosen);
    }
    setSeams(std::nullopt);
    Q_EMIT changed();
}

void FaceSlots::setPictures(const std::vector<QImage>& pictures)
{
    for (size_t face = 0; face < kFaces; ++face)
        m_slots[face].picture->setPixmap(face < pictures.size() ? QPixmap::fromImage(pictures[face]) : QPixmap());
}

} // namespace tb::ui
