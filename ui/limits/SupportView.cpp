#include "ui/limits/SupportView.h"

#include "engine/jobs/DeviceJobs.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QVBoxLayout>

namespace tb::ui {

SupportView::SupportView(Engine& engine) : m_engine(engine)
{
    QLabel* legend = plainLabel("supportLegend");
    legend->setText(toQt(kSupportLegend));
    legend->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* widget : std::initializer_list<QWidget*>{m_summary, m_grid, legend})
        layout->addWidget(widget);
}

void SupportView::probe(const DeviceState& source)
{
    setProblemText(m_summary, tr("Asking the driver…"), false);
    m_grid->start({});
    const auto show = [this, number = ++m_latestProbe](const Result<std::vector<SupportCell>>& cells) {
        if (number == m_latestProbe)
            cells ? showCells(*cells) : setProblemText(m_summary, toQt(cells.error().message()));
    };
    if (Progress unwatched; source.info.id.empty())
        show(probeSupport(source.limits, nullptr, unwatched));
    else
        m_engine.run({.device = source.info.id}, ProbeSupport(), {}, this, show);
}

void SupportView::showCells(const std::vector<SupportCell>& cells)
{
    QStringList shapes;
    for (const Shape shape : kShapes)
        shapes << shapeTitle(shape).replace(' ', '\n');
    QStringList formats;
    for (const Format format : legalFormats())
        formats << toQt(format.name());
    m_grid->start(shapes, formats);

    QStringList summary{toQt(summarizeSupport(cells))};
    for (size_t place = 0; place < cells.size() / kSupportVariants.size(); ++place) {
        const std::span own = std::span(cells).subspan(place * kSupportVariants.size(), kSupportVariants.size());
        QString letters;
        QStringList reasons;
        for (const SupportCell& cell : own) {
            letters += cell.disagrees() ? '!' : cell.letter();
            reasons << toQt(cell.describe());
            if (cell.disagrees() && summary.size() < 3)
                summary << reasons.back();
        }
        const QColor usual =
            own.front().isSupported()
                ? severityTint(own.front().probed == Support::StandIn ? Severity::Warning : Severity::Success, 40)
                : QColor();
        m_grid
            ->put(static_cast<int>(place / kShapes.size()), static_cast<int>(place % kShapes.size()), letters,
                  reasons.join('\n'), letters.contains('!') ? severityTint(Severity::Error, 130) : usual)
            ->setFont(numberFont());
    }
    m_grid->resizeColumnsToContents();
    setProblemText(m_summary, summary.join(' '), summary.size() > 1);
}

} // namespace tb::ui
