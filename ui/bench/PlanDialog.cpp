#include "ui/bench/PlanDialog.h"

#include "import/ImportRequest.h"
#include "model/FormatNames.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

void addCheckedItem(QListWidget* list, const QString& text, bool isChecked)
{
    (new QListWidgetItem(text, list))->setCheckState(isChecked ? Qt::Checked : Qt::Unchecked);
}

template <class T>
std::vector<T> checkedAmong(const QListWidget* list, std::span<const T> offered)
{
    std::vector<T> checked;
    for (int row = 0; row < list->count(); ++row) {
        if (list->item(row)->checkState() == Qt::Checked)
            checked.push_back(offered[row]);
    }
    return checked;
}

} // namespace

PlanDialog::PlanDialog(QWidget* parent, const RunCopyBenchmark& setup, const std::vector<Route>& routes,
                       const DeviceInfo& device, const std::vector<DeviceInfo>& all, const Limits& limits,
                       std::function<void(const RunCopyBenchmark&)> chosen)
    : FormDialog(parent, tr("Benchmark Setup"), tr("Run")), m_offered(routes), m_limits(limits),
      m_chosen(std::move(chosen))
{
    const CopyPlan& plan = setup.plan;
    QStringList formats;
    for (const Format format : plan.formats)
        formats << toQt(format.name());
    m_formats->setText(formats.join(", "));
    m_formats->setPlaceholderText(tr("u8x4; or a list, as in f16x4, bc7"));
    m_from->setText(QString::number(plan.smallest));
    m_to->setText(plan.largest ? QString::number(*plan.largest) : QString());
    m_to->setPlaceholderText(tr("256M"));
    m_mips->setChecked(plan.mipLevels > 0);
    m_repeats->setSpecialValueText(tr("As many as are quick"));
    m_repeats->setMaximum(1'000'000);
    m_repeats->setValue(static_cast<int>(plan.repeats.value_or(0)));
    m_scheduling->addItems({tr("Automatic"), tr("Spin"), tr("Yield"), tr("Block")});
    m_scheduling->setCurrentIndex(device.backend == "cuda" ? static_cast<int>(plan.scheduling) : 0);
    enableUnless(m_scheduling, device.backend == "cuda" ? QString() : tr("Only a CUDA device has scheduling flags."));
    m_peer->addItem(tr("No other device"), QString());
    for (const DeviceInfo& other : all) {
        if (other.id != device.id)
            m_peer->addItem(toQt(other.id), toQt(other.id));
    }
    m_peer->setCurrentIndex(std::max(m_peer->findData(toQt(setup.peer)), 0));

    form()->addRow(tr("&Formats"), m_formats);
    form()->addRow(tr("Bytes"), row({m_from, new QLabel(tr("to")), m_to}));
    form()->addRow(m_mips);
    form()->addRow(tr("Re&peats"), m_repeats);
    form()->addRow(tr("&Scheduling"), m_scheduling);
    form()->addRow(tr("Also fro&m"), m_peer);
    for (const auto& [field, name, title] :
         {std::tuple(&CopyPlan::matrix, "matrix", tr("Every pair of memory kinds, at one size")),
          {&CopyPlan::streams, "streams", tr("Several streams, and both directions at once")},
          {&CopyPlan::asynchronous, "async", tr("Asynchronous calls instead of blocking ones")},
          {&CopyPlan::infersDirection, "infer", tr("Let the driver infer the direction")},
          {&CopyPlan::byRegion, "region", tr("A region: the middle half of width and height")}}) {
        QCheckBox* box = m_switches.emplace_back(named(new QCheckBox(title), name), field).first;
        box->setChecked(plan.*field);
        form()->addRow(box);
    }
    buildLists(plan);
    watch({m_formats, m_from, m_to});
    connect(m_mips, &QCheckBox::toggled, this, &PlanDialog::refresh);
    refresh();
}

void PlanDialog::buildLists(const CopyPlan& plan)
{
    for (const Route route : m_offered)
        addCheckedItem(m_routes, toQt(route.name()), std::ranges::count(plan.routes, route) > 0);
    for (const Shape shape : kShapes)
        addCheckedItem(m_shapes, shapeTitle(shape), std::ranges::count(plan.shapes, shape) > 0);
    for (const auto& [list, title] :
         {std::pair(m_shapes, tr("Shapes (none: 2D)")), {m_routes, tr("Paths (none: the usual)")}}) {
        list->setFixedWidth(list->sizeHintForColumn(0) + 4 * fontMetrics().height());
        auto* column = new QVBoxLayout;
        column->addWidget(new QLabel(title));
        column->addWidget(list);
        body()->insertLayout(0, column);
        connect(list, &QListWidget::itemChanged, this, &PlanDialog::refresh);
    }
}

Result<RunCopyBenchmark> PlanDialog::setup() const
{
    CopyPlan plan{checkedAmong<Route>(m_routes, m_offered), checkedAmong<Shape>(m_shapes, kShapes)};
    for (const QString& name : m_formats->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts))
        plan.formats.push_back(TB_TRY(parseFormat(name.toStdString())));
    plan.smallest = TB_TRY(parseByteCount(m_from->text().trimmed().toStdString()));
    if (!m_to->text().trimmed().isEmpty())
        plan.largest = TB_TRY(parseByteCount(m_to->text().trimmed().toStdString()));
    plan.mipLevels = m_mips->isChecked() ? kFullMipChain : 0;
    if (m_repeats->value() > 0)
        plan.repeats = m_repeats->value();
    plan.scheduling = static_cast<Scheduling>(m_scheduling->currentIndex());
    for (const auto& [box, field] : m_switches)
        plan.*field = box->isChecked();
    return RunCopyBenchmark{plan, m_peer->currentData().toString().toStdString()};
}

void PlanDialog::disableArrayChoice()
{
    for (QWidget* control : std::initializer_list<QWidget*>{m_shapes, m_formats, m_from, m_to, m_mips})
        enableUnless(control, tr("\"This array\" is ticked."));
    refresh();
}

void PlanDialog::refresh()
{
    if (!m_shapes->isEnabledTo(this))
        return showFine(tr("The current array's shape, format, size and mip levels are timed."));
    const auto arrays =
        setup().and_then([this](const RunCopyBenchmark& chosen) { return planArrays(chosen.plan, m_limits); });
    if (arrays)
        showFine(tr("Arrays to time: %1. %2").arg(arrays->all.size()).arg(toQt(notesText(arrays->notes))));
    else
        showProblem(toQt(arrays.error().cause));
}

void PlanDialog::accept()
{
    if (const auto chosen = setup())
        m_chosen(*chosen);
    FormDialog::accept();
}

} // namespace tb::ui
