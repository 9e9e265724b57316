#include "ui/import/BufferDialog.h"

#include "import/Buffers.h"
#include "model/FormatNames.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

BufferDialog::BufferDialog(QWidget* parent, Session& session, const DeviceState& device)
    : FormDialog(parent, tr("New OpenCL Buffer"), tr("Create")), m_session(session), m_device(device)
{
    using namespace memflag;
    addChoice(m_origin, tr("By size"), Origin::Size);
    if (const OpenArray* array = session.current(); array != nullptr && &array->device() == &device) {
        m_data = array->state();
        connect(array, &OpenArray::redefined, this, &QDialog::reject);
        addChoice(m_origin, tr("From the current array's texels"), Origin::Data);
        addChoice(m_origin, tr("An image of the current array"), Origin::DataAsImage);
        addChoice(m_origin, tr("A sub-buffer of the current one"), Origin::SubBuffer);
    }
    for (const Format format : legalFormats()) {
        if (format.row().channels == 0)
            m_format->addItem(toQt(format.name()));
    }
    const auto offer = [](QComboBox* box, std::initializer_list<std::pair<QString, MemoryFlags>> choices) {
        for (const auto& [text, bits] : choices)
            box->addItem(text, bits);
    };
    offer(m_kernelAccess, {{tr("Read and write"), 0}, {tr("Read only"), kReadOnly}, {tr("Write only"), kWriteOnly}});
    offer(m_hostAccess, {{tr("Read and write"), 0},
                         {tr("Read only"), kHostReadOnly},
                         {tr("Write only"), kHostWriteOnly},
                         {tr("None"), kHostNoAccess}});
    offer(m_location, {{tr("On the device"), 0},
                       {tr("Use the host pointer"), kUseHostPointer},
                       {tr("Allocate on the host"), kAllocateHostPointer},
                       {tr("Copy from the host pointer"), kCopyHostPointer},
                       {tr("Allocate and copy"), kAllocateHostPointer | kCopyHostPointer}});
    form()->addRow(tr("&Make"), m_origin);
    form()->addRow(tr("&Format"), m_format);
    form()->addRow(tr("&Offset in bytes"), m_offset);
    form()->addRow(tr("&Size in bytes"), m_bytes);
    form()->addRow(tr("&Kernel access"), m_kernelAccess);
    form()->addRow(tr("&Host access"), m_hostAccess);
    form()->addRow(tr("&Location"), m_location);

    connect(m_origin, &QComboBox::currentIndexChanged, this, [this] {
        const bool hasData =
            choiceOf<Origin>(m_origin) == Origin::Data || choiceOf<Origin>(m_origin) == Origin::DataAsImage;
        m_location->setCurrentIndex(m_location->findData(hasData ? kCopyHostPointer : 0));
    });
    watch({m_origin, m_format, m_offset, m_bytes, m_kernelAccess, m_hostAccess, m_location});
    refresh();
}

MemoryFlags BufferDialog::flags() const
{
    return m_kernelAccess->currentData().toUInt() | m_hostAccess->currentData().toUInt() |
           m_location->currentData().toUInt();
}

Result<ArrayOrigin> BufferDialog::arrayOrigin() const
{
    const Origin origin = choiceOf<Origin>(m_origin).value_or(Origin::Size);
    if (origin == Origin::Data || origin == Origin::DataAsImage) {
        const bool asImage = origin == Origin::DataAsImage;
        const Descriptor descriptor = TB_TRY(describeFromData(m_data.descriptor, asImage, flags()));
        TB_TRY(checkCreatable(descriptor, m_device.limits));
        return BufferFromArray{m_data.id, descriptor};
    }
    const size_t bytes = TB_TRY(parseByteCount(m_bytes->text().trimmed().toStdString()));
    const Format format =
        origin == Origin::Size ? TB_TRY(parseFormat(m_format->currentText().toStdString())) : m_data.descriptor.format;
    const Descriptor descriptor = TB_TRY(describeBuffer(format, bytes, flags()));
    if (origin == Origin::Size) {
        TB_TRY(refuseProblems(memoryFlagProblems(flags(), false)));
        TB_TRY(checkCreatable(descriptor, m_device.limits));
        return ArrayDescription{descriptor, {}};
    }
    const size_t offset = TB_TRY(parseByteCount(m_offset->text().trimmed().toStdString()));
    TB_TRY(refuseProblems(subBufferProblems(m_data.descriptor, offset, descriptor, m_device.limits)));
    return SubBuffer{m_data.id, offset, descriptor};
}

void BufferDialog::refresh()
{
    const std::optional<Origin> origin = choiceOf<Origin>(m_origin);
    form()->setRowVisible(m_format, origin == Origin::Size);
    form()->setRowVisible(m_offset, origin == Origin::SubBuffer);
    form()->setRowVisible(m_bytes, origin == Origin::Size || origin == Origin::SubBuffer);
    if (const Result<ArrayOrigin> made = arrayOrigin())
        showFine(tr("Flags: %1.").arg(toQt(memoryFlagsText(flags()))) +
                 (hostMayRead(flags())
                      ? QString()
                      : tr(" The host may not read it, so it is shown through a copy on the device.")));
    else
        showProblem(toQt(made.error().cause));
}

void BufferDialog::accept()
{
    const QStringList nouns{tr("Buffer %1"), tr("Buffer %1"), tr("Image %1"), tr("Sub-buffer %1")};
    if (const Result<ArrayOrigin> made = arrayOrigin())
        m_session.open(nouns[m_origin->currentIndex()].arg(m_session.arrays().rowCount() + 1), *made,
                       {.device = m_device.info.id});
    FormDialog::accept();
}

} // namespace tb::ui
