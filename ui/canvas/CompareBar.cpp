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
        return CompareBar::tr("Comparing…");
    const Result<Comparison>& findings = *comparer.findings();
    if (!findings)
        return toQt(findings.error().message());
    const Comparison& c = *findings;
    if (!c.mismatches.empty() && !c.worst)
        return toQt(c.mismatches.front());
    if (!c.uncompared.empty() && !c.worst)
        return CompareBar::tr("Equal as loaded, but %1").arg(toQt(c.uncompared.front().what));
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
    QStringList lines{CompareBar::tr("A: %1").arg(comparer.first()->name()),
                      CompareBar::tr("B: %1").arg(comparer.second()->name()), findingsText(comparer)};
    if (comparer.findings() && *comparer.findings()) {
        const Comparison& c = **comparer.findings();
        lines << CompareBar::tr("PSNR without alpha: %1 dB").arg(c.colorPsnr(), 0, 'f', 2)
              << toQt(join(c.mismatches, " ")) << toQt(notesText(c.notes));
    }
    return asPlainTooltip(lines.join('\n').trimmed());
}

} // namespace

CompareBar::CompareBar(Session& session, const Navigator& navigator)
{
    Comparer& comparer = session.comparer();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 4);
    layout->setSpacing(4);
    auto* modes = new QButtonGroup(this);
    for (const auto& [name, title] :
         std::array<std::pair<const char*, QString>, 4>{{{"compareFirst", tr("A")},
                                                         {"compareSecond", tr("B")},
                                                         {"compareWipe", tr("Wipe")},
                                                         {"compareHeatMap", tr("Difference")}}}) {
        auto* button = named(new QToolButton, name);
        button->setText(title);
        button->setCheckable(true);
        modes->addButton(button, static_cast<int>(modes->buttons().size()));
        layout->addWidget(button);
    }
    auto* findings = new ElidedLabel("compareFindings");
    auto* worst = named(new QToolButton, "compareWorst");
    worst->setText(tr("Worst"));
    worst->setToolTip(tr("Go to the largest difference"));
    QToolButton* close = iconButton("compareClose", "close", tr("Stop comparing"));
    layout->addSpacing(6);
    layout->addWidget(findings, 1);
    layout->addWidget(worst);
    layout->addWidget(close);

    const auto worstValue = [&comparer] {
        return comparer.findings() && *comparer.findings() ? (*comparer.findings())->worst : std::nullopt;
    };
    connect(modes, &QButtonGroup::idClicked, this,
            [&comparer](int mode) { comparer.setMode(static_cast<Comparer::Mode>(mode)); });
    connect(worst, &QToolButton::clicked, this,
            [=, &navigator] { navigator.goTo({worstValue()->level, worstValue()->place}); });
    connect(close, &QToolButton::clicked, &comparer, &Comparer::stop);
    connect(&session, &Session::shownChanged, this, [=, this, &session, &comparer] {
        setVisible(comparer.first() != nullptr && comparer.first() == session.current());
        if (isHidden())
            return;
        modes->button(static_cast<int>(comparer.mode()))->setChecked(true);
        for (const int side : {0, 1}) {
            const QString name = (side == 0 ? comparer.first() : comparer.second())->name();
            modes->button(side)->setText(QStringLiteral("%1: %2").arg(
                side == 0 ? "A" : "B", asMenuText(fontMetrics().elidedText(name, Qt::ElideMiddle, 150))));
            modes->button(side)->setToolTip(asPlainTooltip(tr("%1 (X flips between the two)").arg(name)));
        }
        setProblemText(findings, findingsText(comparer), comparer.findings() && !*comparer.findings());
        findings->setToolTip(findingsDetails(comparer));
        enableUnless(worst, worstValue() ? QString() : tr("No difference has been found."));
    });
    hide();
}

} // namespace tb::ui
