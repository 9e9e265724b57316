#include "ui/inspect/DescriptorPanel.h"

#include "ui/widgets/QtText.h"

#include "engine/jobs/MeasureJobs.h"
#include "import/Buffers.h"
#include "limits/LargestArray.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"
#include "ui/state/Titles.h"
#include <QAction>
#include <QPushButton>

namespace tb::ui {

namespace {

QString reportText(const DriverReport& report)
{
    if (!report.object)
        return driverFieldsText(report.descriptor);
    QStringList lines;
    for (const auto& [name, value] : memoryObjectFields(*report.object))
        lines << (value.starts_with("CL_")
                      ? toQt(fmt::format("{}\n {}", name, value)).replace(" | ", "\n ").replace(", ", "\n ")
                      : toQt(fmt::format("{:<11}{}", name, value)));
    return lines.join('\n');
}

QLabel* captionLabel(const QString& text)
{
    auto* label = new QLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace

DescriptorPanel::DescriptorPanel(Session& session, QAction* changeTagsAction) : m_session(session)
{
    // Not a QFormLayout: in Qt 6.4, one with text that wraps corrupts the heap once a row is hidden.
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(1, 1);
    const auto addGap = [this] { m_grid->setRowMinimumHeight(m_grid->rowCount(), 8); };
    addRow(tr("Tensor"), m_tensor);
    addRow(tr("Shape"), m_shape);
    addRow(tr("Size"), m_size);
    addRow(tr("Format"), m_format);
    addRow(tr("Mip levels"), m_mips);
    addRow(tr("Flags"), m_flags);
    addRow(tr("Layout"), m_pitch);
    addRow(tr("Memory"), m_memory);
    addRow(tr("Device"), m_device);
    addGap();
    addRow(tr("Content"), m_content);
    addRow(tr("Color"), m_color);
    addRow(tr("Alpha"), m_alpha);
    addRow(tr("Rows"), m_rows);
    addRow(tr("Spacing"), m_spacing);
    addRow(tr("Window"), m_windows);
    addRow(tr("Not loaded"), m_omitted);
    auto* changeTags = named(new QPushButton(tr("Change Tags…")), "changeTags");
    m_grid->addWidget(changeTags, m_grid->rowCount(), 1, Qt::AlignLeft);
    connect(changeTags, &QPushButton::clicked, changeTagsAction, &QAction::trigger);
    connect(changeTagsAction, &QAction::changed, changeTags,
            [=] { enableUnless(changeTags, changeTagsAction->isEnabled() ? QString() : changeTagsAction->toolTip()); });
    addGap();
    for (QLabel* wide : {captionLabel(tr("As the device reports it")), m_driver, m_remarks})
        m_grid->addWidget(wide, m_grid->rowCount(), 0, 1, 2);
    m_driver->setFont(numberFont());
    m_driver->setWordWrap(false);
    m_empty->setText(tr("Open an array to see its descriptor."));
    m_empty->setForegroundRole(QPalette::PlaceholderText);

    auto* contents = new QWidget;
    auto* layout = new QVBoxLayout(contents);
    layout->addWidget(m_empty);
    layout->addWidget(m_fields);
    layout->addStretch();
    setWidget(contents);
    setWidgetResizable(true);
    setAccessibleName(tr("Descriptor"));
    setFrameShape(QFrame::NoFrame);
    connect(&session, &Session::currentChanged, this, &DescriptorPanel::refresh);
    refresh();
}

void DescriptorPanel::addRow(const QString& caption, QLabel* value)
{
    const int row = m_grid->rowCount();
    QLabel* label = captionLabel(caption);
    label->setBuddy(value);
    m_grid->addWidget(label, row, 0, Qt::AlignTop);
    m_grid->addWidget(value, row, 1);
}

void DescriptorPanel::showRow(QLabel* value, const QString& text)
{
    value->setText(text);
    value->setVisible(!text.isEmpty());
    m_grid->itemAt(m_grid->indexOf(value) - 1)->widget()->setVisible(!text.isEmpty());
}

void DescriptorPanel::showTags(const Descriptor& descriptor, const Tags& tags)
{
    const Format plain = descriptor.format.decoded();
    QStringList color;
    if (tags.isColor())
        color << transferTitle(tags.transfer);
    if (tags.primaries != kSrgbPrimaries)
        color << toQt(primariesText(tags.primaries));
    if (descriptor.format.isYuv())
        color << tr("BT.%1, %2 range").arg(toQt(yuvMatrixName(tags.yuvMatrix)), toQt(yuvRangeName(tags.yuvRange)));
    std::vector<std::string> omitted;
    std::ranges::transform(missingValues(tags), std::back_inserter(omitted), &Omission::what);
    showRow(m_content, tags.isGuessed ? tr("%1, going by its format").arg(contentTitle(tags.content))
                                      : contentTitle(tags.content));
    showRow(m_color, color.join(", "));
    showRow(m_alpha,
            tags.isColor() && tags.colorChannels(plain) < plain.channels() ? alphaTitle(tags.alpha) : QString());
    showRow(m_rows, tags.upright() == texel::Orientation{}
                        ? QString()
                        : tr("%1; shown as stored").arg(orientationTitle(tags.upright())));
    showRow(m_spacing, tags.spacing ? toQt(spacingText(*tags.spacing, axisCount(descriptor.shape()))) : QString());
    showRow(m_windows, tags.windows ? toQt(capitalized(windowsText(*tags.windows))) : QString());
    showRow(m_omitted, toQt(capitalized(joinAsSentence(omitted))));
}

void DescriptorPanel::refresh()
{
    OpenArray* array = m_session.current();
    m_fields->setVisible(array != nullptr);
    m_empty->setVisible(array == nullptr);
    if (array == nullptr)
        return;
    const Descriptor& descriptor = array->descriptor();
    showRow(m_tensor, array->slice() ? toQt(summary(array->slice()->tensor)) : QString());
    m_shape->setText(shapeTitle(descriptor.shape()));
    m_size->setText(extentTitle(descriptor));
    m_format->setText(toQt(descriptor.format.name()));
    const bool isArray = descriptor.memory == Memory::Array;
    QString mips = descriptor.isMipmapped() ? QString::number(descriptor.mipLevels) : tr("not mipmapped");
    if (const std::optional<MipRecipe>& recipe = array->tags().mips)
        mips += ", " + toQt(mipRecipeText(*recipe));
    showRow(m_mips, isArray ? mips : QString());
    showRow(m_flags, isArray ? toQt(flagsText(descriptor.flags & ~flag::kShape)).replace(',', ", ") : QString());
    showRow(m_pitch, memoryLayoutText(descriptor, array->limits()));
    showTags(descriptor, array->tags());
    m_memory->setText(toQt(formatBytes(allocatedBytes(descriptor))));
    m_device->setText(array->device().info.emulated ? tr("CPU (emulation)") : toQt(array->device().info.name));
    m_driver->clear();
    m_session.engine().peek(
        array->target(), InspectArray(), this, [this, array = QPointer(array)](const Result<DriverReport>& report) {
            if (!array || array != m_session.current())
                return;
            m_driver->setText(report ? reportText(*report) : toQt(report.error().message()));
            if (report && report->footprint)
                m_memory->setText(toQt(footprintText(array->descriptor(), report->footprint)));
            showInColor(m_remarks, report && report->object ? toQt(notesText(report->object->remarks)) : QString(),
                        Severity::Note);
        });
}

} // namespace tb::ui
