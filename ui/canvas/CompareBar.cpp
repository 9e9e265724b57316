#include "ui/canvas/CompareBar.h"

#include "ui/canvas/ComparisonText.h"
#include "ui/state/Titles.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QButtonGroup>
#include <QHBoxLayout>

namespace tb::ui {
namespace {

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
    : m_session(session), m_structure(plainLabel("compareStructure"))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 4);
    layout->setSpacing(4);
    layout->addLayout(makeModeRow());
    layout->addLayout(makeFindingsRow(navigator));
    layout->addWidget(m_structure);
    connect(&session, &Session::stateChanged, this, &CompareBar::refresh);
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
    m_errorView = named(new QComboBox, "compareErrorView", tr("Kind of difference"));
    for (size_t index = 0; index < kErrorViewNames.size(); ++index)
        m_errorView->addItem(errorViewChoice(static_cast<ErrorView>(index)));
    m_notice = new ElidedLabel("compareNotice");
    m_scope = named(new QComboBox, "compareScope", tr("What the figures cover"));
    m_scope->addItems({tr("Whole"), tr("Image"), tr("Selection")});
    m_scope->setToolTip(tr("The figures cover the whole arrays, the image on show, or the selection."));
    QToolButton* closer = iconButton("compareClose", "close", tr("Stop comparing"));
    layout->addWidget(m_errorView);
    layout->addSpacing(6);
    layout->addWidget(m_notice, 1);
    layout->addStretch();
    layout->addWidget(m_scope);
    layout->addWidget(closer);
    layout->addStrut(m_scope->sizeHint().height());
    connect(m_modes, &QButtonGroup::idClicked, this,
            [this](int shows) { m_session.pane()->show(static_cast<PaneShows>(shows)); });
    connect(m_errorView, &QComboBox::activated, this,
            [this](int error) { m_session.pane()->show(PaneShows::Errors, static_cast<ErrorView>(error)); });
    connect(m_scope, &QComboBox::activated, this,
            [this](int scope) { m_session.comparisons().setScope(static_cast<CompareScope>(scope)); });
    connect(closer, &QToolButton::clicked, this, [this] { m_session.comparisons().stop(*m_session.current()); });
    return layout;
}

QLayout* CompareBar::makeFindingsRow(const Navigator& navigator)
{
    m_findings = new ElidedLabel("compareFindings");
    m_findings->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    m_findings->setMinimumWidth(1);
    m_similarity = new ElidedLabel("compareSimilarity");
    m_parts = named(new QComboBox, "compareParts", tr("Parts that differ"));
    m_parts->setToolTip(tr("Go to a part that differs (Shift+X goes to the next)"));
    m_parts->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_worst = named(new QToolButton, "compareWorst");
    m_worst->setText(tr("Worst"));
    m_worst->setToolTip(tr("Go to the worst texel (Shift+W)"));
    auto* layout = new QHBoxLayout;
    layout->setSpacing(0);
    layout->addWidget(m_findings);
    layout->addWidget(m_similarity, 1);
    layout->addWidget(m_parts);
    layout->addSpacing(4);
    layout->addWidget(m_worst);
    // The list comes and goes, which must not move the picture.
    layout->addStrut(m_parts->sizeHint().height());
    connect(m_parts, &QComboBox::activated, this, [this](int index) {
        // The first entry sums up the others.
        const DifferingPart part = comparer()->parts().at(static_cast<size_t>(std::max(index - 1, 0)));
        showPart(*m_session.pane(), part);
    });
    connect(m_worst, &QToolButton::clicked, this,
            [this, &navigator] { navigator.goToWorst(*(*shownFigures(m_session.comparisons(), *comparer()))->worst); });
    return layout;
}

const Comparer* CompareBar::comparer() const
{
    return m_session.pane() != nullptr ? m_session.pane()->comparer() : nullptr;
}

void CompareBar::refresh()
{
    // It stays as the user goes from pane to pane, or steps onto the reference, so that the pictures do not move.
    const Comparisons& comparisons = m_session.comparisons();
    const auto isCompared = [](const Pane* pane) { return pane->comparer() != nullptr; };
    setVisible(m_session.pane() != nullptr &&
               (comparisons.reference() != nullptr || std::ranges::any_of(m_session.panes().all(), isCompared)));
    if (isHidden())
        return;
    showChoice(*m_session.pane());
    m_scope->setCurrentIndex(static_cast<int>(comparisons.scope()));
    if (comparer() != nullptr) {
        showFindings(*comparer());
    } else {
        setProblemText(m_findings,
                       m_session.current() == comparisons.reference()
                           ? tr("%1 is the reference for all other arrays.").arg(m_session.current()->name())
                           : tr("This pane's array is compared with nothing."),
                       false);
        m_findings->setToolTip({});
        m_similarity->setText({});
        m_notice->hide();
        m_structure->hide();
        enableUnless(m_worst, tr("No difference has been found."));
    }
    showParts();
}

void CompareBar::showChoice(const Pane& pane)
{
    const Comparer* own = pane.comparer();
    m_modes->button(static_cast<int>(own != nullptr ? pane.chosen() : PaneShows::Values))->setChecked(true);
    const OpenArray* reference = m_session.comparisons().reference();
    const std::array names{own != nullptr ? own->firstName() : pane.array().name(),
                           own != nullptr ? own->secondName()
                                          : (reference != nullptr ? reference->name() : tr("none"))};
    for (const int side : {0, 1}) {
        m_modes->button(side)->setText(QStringLiteral("%1: %2").arg(
            side == 0 ? "A" : "B", asMenuText(fontMetrics().elidedText(names[side], Qt::ElideMiddle, 140))));
        m_modes->button(side)->setToolTip(asPlainTooltip(tr("%1 (X flips between the two)").arg(names[side])));
    }
    for (QAbstractButton* button : m_modes->buttons())
        button->setEnabled(own != nullptr);
    m_errorView->setCurrentIndex(static_cast<int>(pane.errorView()));
    m_errorView->setVisible(own != nullptr && pane.chosen() == PaneShows::Errors);
}

void CompareBar::showFindings(const Comparer& comparer)
{
    const Comparisons& comparisons = m_session.comparisons();
    const Result<Comparison>* figures = shownFigures(comparisons, comparer);
    const bool hasFailed = figures != nullptr && !*figures;
    const QString remark = hasFailed ? findingsText(comparer, figures) : comparer.structureText();
    // A line that comes and goes would move the pictures at each step from array to array.
    const bool hasLine = comparisons.reference() == nullptr && m_session.panes().all().size() == 1;
    QString notice = noticeText(comparer);
    if (notice.isEmpty() && comparisons.scope() == CompareScope::Selection && !comparisons.region())
        notice = tr("Nothing is selected, so the figures cover the whole.");
    const bool isRemark = notice.isEmpty() && !hasLine && !hasFailed;
    showInColor(m_notice, isRemark ? remark : notice, isRemark ? Severity::Note : Severity::Warning);
    m_notice->setToolTip(asPlainTooltip(m_notice->text()));
    // An error needs the room of the label that wraps.
    setProblemText(m_findings, hasFailed && hasLine ? tr("Not compared") : findingsText(comparer, figures), hasFailed);
    m_findings->setToolTip(findingsDetails(comparer, figures));
    m_similarity->setText(similarityText(comparer));
    setProblemText(m_structure, hasLine ? remark : QString(), hasFailed);
    m_structure->setVisible(!m_structure->text().isEmpty());
    const bool hasWorst = figures != nullptr && *figures && (*figures)->worst;
    enableUnless(m_worst, hasWorst ? QString() : tr("No difference has been found."));
}

void CompareBar::showParts()
{
    QStringList names;
    if (const Comparer* own = comparer(); own != nullptr && !own->parts().empty()) {
        names << toQt(partsSummary(own->first()->descriptor(), own->parts()));
        for (const DifferingPart& part : own->parts())
            names << toQt(part.name);
    }
    m_parts->setVisible(!names.isEmpty());
    if (std::exchange(m_partNames, names) != names) {
        m_parts->clear();
        m_parts->addItems(names);
    }
}

} // namespace tb::ui
