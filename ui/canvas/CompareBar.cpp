#include "ui/canvas/CompareBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <cmath>

namespace tb::ui {
namespace {

QString findingsText(const Comparer& comparer)
{
    if (!comparer.findings())
        return comparer.second() != nullptr ? CompareBar::tr("Comparing…") : CompareBar::tr("Reading B…");
    const Result<Comparison>& findings = *comparer.findings();
    if (!findings)
        return toQt(findings.error().message());
    const Comparison& c = *findings;
    if (!c.mismatches.empty() && !c.worst)
        return toQt(c.mismatches.front());
    if (!c.uncompared.empty() && !c.worst)
        return CompareBar::tr("Equal as loaded, but %1").arg(toQt(c.uncompared.front().what));
    if (!c.worst && comparer.isWithSaved() && !comparer.structureText().isEmpty())
        return CompareBar::tr("Equal in what can be compared");
    if (!c.worst)
        return c.coversEveryLevel ? CompareBar::tr("Identical")
                                  : CompareBar::tr("Equal in the mip levels that both have");
    if (std::isinf(c.maxAbs))
        return CompareBar::tr("NaN or infinity on one side only");
    return CompareBar::tr("Max %1 · RMSE %2 · PSNR %3 dB · peak %4")
        .arg(c.maxAbs, 0, 'g', 4)
        .arg(c.rmse, 0, 'g', 4)
        .arg(c.psnr(), 0, 'f', 2)
        .arg(c.peak, 0, 'g', 5);
}

QString findingsDetails(const Comparer& comparer)
{
    QStringList lines{CompareBar::tr("A: %1").arg(comparer.firstName()),
                      CompareBar::tr("B: %1").arg(comparer.secondName()), findingsText(comparer)};
    if (comparer.findings() && *comparer.findings()) {
        const Comparison& c = **comparer.findings();
        lines << CompareBar::tr("PSNR without alpha: %1 dB").arg(c.colorPsnr(), 0, 'f', 2)
              << toQt(join(c.mismatches, " ")) << toQt(notesText(c.notes));
    }
    return asPlainTooltip(lines.join('\n').trimmed());
}

QString noticeText(const Comparer& comparer)
{
    if (comparer.findings() && !*comparer.findings() && comparer.second() == nullptr)
        return {};
    if (comparer.reloadTime())
        return CompareBar::tr("B reloaded at %1: its file changed").arg(comparer.reloadTime()->toString());
    const bool isOtherFile = comparer.isWithSaved() && comparer.first()->state().filesHaveChanged;
    return isOtherFile ? CompareBar::tr("B has changed since A was read") : QString();
}

std::optional<WorstValue> worstOf(const Comparer& comparer)
{
    return comparer.findings() && *comparer.findings() ? (*comparer.findings())->worst : std::nullopt;
}

void showPart(Pane& pane, const DifferingPart& part)
{
    const Descriptor& descriptor = pane.descriptor();
    pane.changeView([&](ViewSettings& view) {
        view.level = part.level;
        view.layer = isCube(descriptor.shape()) ? part.image / kFaces : part.image;
        if (!isCube(descriptor.shape()))
            return;
        view.face = part.image % kFaces;
        // A face is shown alone, and a cube with all its faces.
        const bool showsOneFace = view.mode == ViewMode::Image;
        if (part.isWholeCube == showsOneFace) {
            view.mode = part.isWholeCube ? viewModesFor(descriptor).front() : ViewMode::Image;
            view.fit = true;
        }
    });
}

} // namespace

void showNextPart(Pane& pane, const std::vector<DifferingPart>& parts)
{
    const auto next = std::ranges::upper_bound(parts, pane.shownRegion().z, {}, &DifferingPart::image);
    showPart(pane, next != parts.end() ? *next : parts.front());
}

CompareBar::CompareBar(Session& session, const Navigator& navigator)
    : m_session(session), m_comparer(session.comparer()), m_structure(plainLabel("compareStructure"))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 4);
    layout->setSpacing(4);
    layout->addLayout(makeModeRow());
    layout->addLayout(makeFindingsRow(navigator));
    layout->addWidget(m_structure);
    connect(&session, &Session::stateChanged, this, &CompareBar::showComparison);
    hide();
}

QLayout* CompareBar::makeModeRow()
{
    auto* layout = new QHBoxLayout;
    m_modes = new QButtonGroup(this);
    for (const auto& [name, title] :
         std::array<std::pair<const char*, QString>, 4>{{{"compareFirst", tr("A")},
                                                         {"compareSecond", tr("B")},
                                                         {"compareWipe", tr("Wipe")},
                                                         {"compareHeatMap", tr("Difference")}}}) {
        auto* button = named(new QToolButton, name);
        button->setText(title);
        button->setCheckable(true);
        m_modes->addButton(button, static_cast<int>(m_modes->buttons().size()));
        layout->addWidget(button);
    }
    m_notice = new ElidedLabel("compareNotice");
    QToolButton* closer = iconButton("compareClose", "close", tr("Stop comparing"));
    layout->addSpacing(6);
    layout->addWidget(m_notice, 1);
    layout->addStretch();
    layout->addWidget(closer);
    connect(m_modes, &QButtonGroup::idClicked, this,
            [this](int mode) { m_comparer.setMode(static_cast<Comparer::Mode>(mode)); });
    connect(closer, &QToolButton::clicked, &m_comparer, &Comparer::stop);
    return layout;
}

QLayout* CompareBar::makeFindingsRow(const Navigator& navigator)
{
    m_findings = new ElidedLabel("compareFindings");
    m_parts = named(new QComboBox, "compareParts", tr("Parts that differ"));
    m_parts->setToolTip(tr("Go to a part that differs (Shift+X goes to the next)"));
    m_parts->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_worst = named(new QToolButton, "compareWorst");
    m_worst->setText(tr("Worst"));
    m_worst->setToolTip(tr("Go to the largest difference"));
    auto* layout = new QHBoxLayout;
    layout->addWidget(m_findings, 1);
    layout->addWidget(m_parts);
    layout->addWidget(m_worst);
    // The list comes and goes, which must not move the picture.
    layout->addStrut(m_parts->sizeHint().height());
    connect(m_parts, &QComboBox::activated, this, [this](int index) {
        // The first entry sums up the others.
        const DifferingPart part = m_comparer.parts().at(static_cast<size_t>(std::max(index - 1, 0)));
        showPart(*m_session.pane(), part);
    });
    connect(m_worst, &QToolButton::clicked, this, [this, &navigator] {
        const WorstValue worst = *worstOf(m_comparer);
        if (worst.index)
            navigator.goToElement(*worst.index);
        else
            navigator.goTo({worst.level, worst.place});
    });
    return layout;
}

void CompareBar::showComparison()
{
    setVisible(m_comparer.first() != nullptr && m_comparer.first() == m_session.current());
    if (isHidden())
        return;
    m_modes->button(static_cast<int>(m_comparer.mode()))->setChecked(true);
    for (const int side : {0, 1}) {
        const QString name = side == 0 ? m_comparer.firstName() : m_comparer.secondName();
        m_modes->button(side)->setText(QStringLiteral("%1: %2").arg(
            side == 0 ? "A" : "B", asMenuText(fontMetrics().elidedText(name, Qt::ElideMiddle, 140))));
        m_modes->button(side)->setToolTip(asPlainTooltip(tr("%1 (X flips between the two)").arg(name)));
    }
    showInColor(m_notice, noticeText(m_comparer), Severity::Warning);
    m_notice->setToolTip(m_notice->text());
    const bool hasFailed = m_comparer.findings() && !*m_comparer.findings();
    // An error needs the room of the label that wraps.
    setProblemText(m_findings, hasFailed ? tr("Not compared") : findingsText(m_comparer), hasFailed);
    m_findings->setToolTip(findingsDetails(m_comparer));
    setProblemText(m_structure, hasFailed ? findingsText(m_comparer) : m_comparer.structureText(), hasFailed);
    m_structure->setVisible(!m_structure->text().isEmpty());
    enableUnless(m_worst, worstOf(m_comparer) ? QString() : tr("No difference has been found."));
    showParts();
}

void CompareBar::showParts()
{
    QStringList names;
    for (const DifferingPart& part : m_comparer.parts())
        names << toQt(part.name);
    if (!names.isEmpty())
        names.prepend(toQt(partsSummary(m_comparer.first()->descriptor(), m_comparer.parts())));
    m_parts->setVisible(!names.isEmpty());
    if (std::exchange(m_partNames, names) != names) {
        m_parts->clear();
        m_parts->addItems(names);
    }
}

} // namespace tb::ui
