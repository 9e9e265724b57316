#include "ui/limits/LargestView.h"

#include "engine/jobs/DeviceJobs.h"
#include "limits/LargestArray.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace tb::ui {

LargestView::LargestView(Engine& engine) : m_engine(engine)
{
    for (const Format format : legalFormats())
        m_format->addItem(toQt(format.name()));
    m_format->setCurrentText(toQt(Format(Encoding::U8, 4).name()));
    m_layers->setPrefix(tr("Layers: "));
    m_grid->setWordWrap(true);
    m_grid->horizontalHeader()->setStretchLastSection(true);
    m_grid->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    QWidget* bar = row({m_format, m_layers, m_mips, m_surface});
    qobject_cast<QBoxLayout*>(bar->layout())->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(bar);
    layout->addWidget(m_grid);

    connect(m_format, &QComboBox::currentIndexChanged, this, &LargestView::refresh);
    connect(m_layers, &QSpinBox::valueChanged, this, &LargestView::refresh);
    for (QCheckBox* box : {m_mips, m_surface})
        connect(box, &QCheckBox::toggled, this, &LargestView::refresh);
}

void LargestView::setSource(const DeviceState& source)
{
    m_source = source;
    refresh();
}

void LargestView::refresh()
{

    std::vector<Descriptor> kinds;
    QStringList titles;
    for (const Shape shape : kShapes) {
        kinds.push_back(Descriptor::of(shape, {}, m_layers->value(), legalFormats()[m_format->currentIndex()],
                                       m_surface->isChecked() ? flag::kSurface : 0, m_mips->isChecked() ? 1 : 0));
        titles << shapeTitle(shape);
    }
    const auto show = [this, titles, number = ++m_latestQuestion](const Result<LargestArrays>& answers) {
        if (number != m_latestQuestion || !answers)
            return;
        m_grid->start({tr("Largest that fits"), tr("Memory"), tr("What stops it")}, titles);
        for (int row = 0; row < titles.size(); ++row) {
            const Result<LargestArray>& found = (*answers)[row];
            m_grid->put(row, 0, found ? extentTitle(found->descriptor) : tr("none"));
            m_grid->put(row, 1,
                        found ? toQt(footprintText(found->descriptor, found->footprint)).replace(", ", ",\n")
                              : QString());
            m_grid->put(row, 2, toQt(found ? found->bound : found.error().cause))
                ->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        }
        m_grid->resizeColumnToContents(0);
        m_grid->resizeColumnToContents(1);
    };
    if (m_source.info.id.empty())
        show(findLargestArrays(kinds, m_source.limits, nullptr));
    else
        m_engine.run({.device = m_source.info.id}, FindLargestArrays{kinds}, {}, this, show);
}

} // namespace tb::ui
