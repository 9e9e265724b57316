#include "ui/import/GridFields.h"

#include "ui/widgets/QtText.h"

#include <QBoxLayout>

namespace tb::ui {

GridFields::GridFields()
    : m_cut(named(new QComboBox, "grid", tr("Grid of slices"))),
      m_columns(countBox("gridColumns", tr("Columns"), 1, 1)), m_rows(countBox("gridRows", tr("Rows"), 1, 1)),
      m_filled(countBox("gridFilled", tr("Cells that are filled"), 0, 0)), m_numbers(row({m_columns, m_rows, m_filled}))
{
    m_cut->addItem(tr("As detected"));
    addChoice(m_cut, tr("Keep the picture whole"), Cut::Whole);
    addChoice(m_cut, tr("Cut into columns and rows"), Cut::ByNumbers);
    m_columns->setSuffix(tr(" across"));
    m_rows->setSuffix(tr(" down"));
    m_filled->setSuffix(tr(" filled"));
    m_filled->setSpecialValueText(tr("All filled"));
    for (QSpinBox* box : {m_columns, m_rows, m_filled}) {
        box->setMaximum(16384);
        connect(box, &QSpinBox::valueChanged, this, &GridFields::changed);
    }
    connect(m_cut, &QComboBox::currentIndexChanged, this, [this] {
        m_numbers->setVisible(choiceOf<Cut>(m_cut) == Cut::ByNumbers);
        Q_EMIT changed();
    });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_cut);
    layout->addWidget(m_numbers);
    m_numbers->hide();
    setFocusProxy(m_cut);
}

Result<std::optional<SliceGrid>> GridFields::grid() const
{
    const std::optional<Cut> cut = choiceOf<Cut>(m_cut);
    if (cut != Cut::ByNumbers)
        return cut ? std::optional(kWholePicture) : std::nullopt;
    const int filled = m_filled->value() > 0 ? m_filled->value() : m_columns->value() * m_rows->value();
    return std::optional(TB_TRY(parseSliceGrid(fmt::format("{}x{}:{}", m_columns->value(), m_rows->value(), filled))));
}

void GridFields::showFor(const Result<ImportPlan>& plan)
{
    const QSignalBlocker quiet(this);
    const bool detects = !choiceOf<Cut>(m_cut);
    QString detected = tr("As detected");
    SliceGrid grid;
    if (plan) {
        grid = plan->grid.value_or(kWholePicture);
        detected = plan->grid ? tr("Detected: %1 across, %2 down").arg(grid.columns).arg(grid.rows)
                              : tr("Detected: one picture");
    } else if (plan.error().remedy.setting == Setting::SliceGrid) {
        grid = parseSliceGrid(plan.error().remedy.value).value_or(kWholePicture);
    }
    m_cut->setItemText(0, detects ? detected : tr("As detected"));
    if (detects) {
        m_columns->setValue(static_cast<int>(grid.columns));
        m_rows->setValue(static_cast<int>(grid.rows));
        m_filled->setValue(grid == SliceGrid::full(grid.columns, grid.rows) ? 0 : static_cast<int>(grid.slices));
    }
}

void GridFields::cutByNumbers()
{
    selectChoice(m_cut, Cut::ByNumbers);
    m_columns->setFocus();
}

} // namespace tb::ui
