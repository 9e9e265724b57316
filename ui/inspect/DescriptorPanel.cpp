#include "ui/inspect/DescriptorPanel.h"

#include "ui/edit/TagsDialog.h"
#include "ui/widgets/QtText.h"

#include "import/Buffers.h"
#include "limits/LargestArray.h"
#include "model/DescriptorText.h"
#include "model/Omissions.h"
#include <QPushButton>

namespace tb::ui {

QString driverFieldsText(const Descriptor& descriptor)
{
    if (descriptor.memory != Memory::Array) {
        const std::string size = descriptor.memory == Memory::Linear
                                     ? fmt::format("sizeInBytes  {}", rowBytes(descriptor))
                                     : fmt::format("width        {}\nheight       {}\npitchInBytes {}",
                                                   descriptor.width, descriptor.height, rowPitch(descriptor));
        return toQt(
            fmt::format("resType\n CU_RESOURCE_TYPE_{}\nformat       {:#x}\n CU_AD_FORMAT_{}\nnumChannels  {}\n{}",
                        descriptor.memory == Memory::Linear ? "LINEAR" : "PITCH2D", descriptor.format.row().driverValue,
                        descriptor.format.row().driverName, descriptor.format.channels(), size));
    }
    std::string text =
        fmt::format("Width        {}\nHeight       {}\nDepth        {}\nNumChannels  {}\nFormat       {:#x}\n"
                    " CU_AD_FORMAT_{}\nFlags        {:#x}",
                    descriptor.width, descriptor.height, descriptor.depth, descriptor.format.channels(),
                    descriptor.format.row().driverValue, descriptor.format.row().driverName, descriptor.flags);
    if (descriptor.flags != 0)
        text += "\n " + driverFlagsText(descriptor.flags, "\n ");
    if (descriptor.isMipmapped())
        text += fmt::format("\nnumLevels    {}", descriptor.mipLevels);
    return toQt(text);
}

namespace {

struct DriverReport {
    QString fields;
    Notes remarks;
    std::optional<size_t> footprint;
};

Result<DriverReport> askDriver(const Texture& texture, Device& device)
{
    const std::optional<MemoryObject> object = TB_TRY(device.inspect(*texture.array));
    if (!object)
        return device.queryDescriptor(*texture.array).map([&](const Descriptor& reported) {
            return DriverReport{driverFieldsText(reported), {}, device.footprint(texture.descriptor())};
        });
    QStringList lines;
    for (const auto& [name, value] : memoryObjectFields(*object))
        lines << (value.starts_with("CL_")
                      ? toQt(fmt::format("{}\n {}", name, value)).replace(" | ", "\n ").replace(", ", "\n ")
                      : toQt(fmt::format("{:<11}{}", name, value)));
    return DriverReport{lines.join('\n'), object->remarks};
}

QLabel* captionLabel(const QString& text)
{
    auto* label = new QLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace

QString memoryLayoutText(const Descriptor& descriptor, const Limits& limits)
{
    const QString start =
        DescriptorPanel::tr("The start is aligned to %1 bytes.").arg(limits.attribute("TEXTURE_ALIGNMENT"));
    if (descriptor.memory != Memory::Pitched)
        return descriptor.memory == Memory::Linear ? start : QString();
    return DescriptorPanel::tr("The pitch is %1. It must be a multiple of %2. %3")
        .arg(toQt(pitchText(descriptor)))
        .arg(limits.attribute("TEXTURE_PITCH_ALIGNMENT"))
        .arg(start);
}

DescriptorPanel::DescriptorPanel(Session& session) : m_session(session)
{
    // Not a QFormLayout: in Qt 6.4, one with text that wraps corrupts the heap once a row is hidden.
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(1, 1);
    const auto addGap = [this] { m_grid->setRowMinimumHeight(m_grid->rowCount(), 8); };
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
    connect(changeTags, &QPushButton::clicked, this, [this] { askToChangeTags(window(), *m_session.current()); });
    connect(&session, &Session::stateChanged, changeTags, [this, changeTags] {
        const bool isIdle = m_session.current() != nullptr && m_session.current()->edits().isIdle();
        enableUnless(changeTags, isIdle ? QString() : tr("An edit is still under way."));
    });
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
    m_shape->setText(shapeTitle(descriptor.shape()));
    m_size->setText(extentTitle(descriptor));
    m_format->setText(toQt(descriptor.format.name()));
    const bool isArray = descriptor.memory == Memory::Array;
    const QString mips = descriptor.isMipmapped() ? QString::number(descriptor.mipLevels) : tr("not mipmapped");
    showRow(m_mips, isArray ? mips : QString());
    showRow(m_flags, isArray ? toQt(flagsText(descriptor.flags & ~flag::kShape)).replace(',', ", ") : QString());
    showRow(m_pitch, memoryLayoutText(descriptor, array->worker().limits()));
    showTags(descriptor, array->texture().tags);
    m_memory->setText(toQt(formatBytes(allocatedBytes(descriptor))));
    m_device->setText(array->worker().info().emulated ? tr("CPU (emulation)") : toQt(array->worker().info().name));
    m_driver->clear();
    m_session.jobs().request(array->worker(), this, array, std::bind_front(askDriver, array->texture()),
                             [this, array](const Result<DriverReport>& report) {
                                 if (array != m_session.current())
                                     return;
                                 m_driver->setText(report ? report->fields : toQt(report.error().message()));
                                 if (report && report->footprint)
                                     m_memory->setText(toQt(footprintText(array->descriptor(), report->footprint)));
                                 showInColor(m_remarks, report ? toQt(join(report->remarks, " ")) : QString(),
                                             Severity::Note);
                             });
}

} // namespace tb::ui
