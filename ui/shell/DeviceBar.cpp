#include "ui/shell/DeviceBar.h"

#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QAbstractItemView>
#include <QHBoxLayout>

namespace tb::ui {

QString deviceRemark(const Session& session)
{
    const DeviceState* current = session.device();
    QStringList remarks;
    if (current != nullptr && current->info.emulated)
        remarks << DeviceBar::tr("The CPU device emulates an H100's limits and texture unit.");
    if (current != nullptr && current->info.backend == "opencl")
        remarks << DeviceBar::tr("On an OpenCL device, drawing, edits and fetches run on the CPU.");
    // Few miss OpenCL, so the Device menu's tooltips tell of that.
    for (const auto& [backend, reason] : session.devices().missing) {
        if (backend != "opencl")
            remarks << toQt(reason);
    }
    return remarks.join(' ');
}

DeviceBar::DeviceBar(Session& session) : m_session(session)
{
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_device->setMinimumContentsLength(19);
    m_memory->setWordWrap(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_memory);
    layout->addWidget(m_device);

    connect(m_device, &QComboBox::activated, this,
            [this] { m_session.selectDevice(m_device->currentData().toString().toStdString()); });
    connect(&session, &Session::devicesChanged, this, &DeviceBar::showDevices);
    connect(&session.engine(), &Engine::memoryChanged, this, &DeviceBar::showMemory);
    showDevices();
}

void DeviceBar::showDevices()
{
    const DeviceList& devices = m_session.devices();
    m_device->clear();
    m_device->setPlaceholderText(devices.isOpening ? tr("Starting the device…") : tr("Choose a device"));
    for (const DeviceInfo& info : devices.available)
        m_device->addItem(deviceTitle(info), toQt(info.id));
    m_device->view()->setMinimumWidth(m_device->view()->sizeHintForColumn(0) + 24);
    const DeviceState* current = m_session.device();
    m_device->setCurrentIndex(current != nullptr && !devices.isOpening ? m_device->findData(toQt(current->info.id))
                                                                       : -1);
    m_device->setEnabled(!devices.isOpening);
    m_device->setToolTip(asPlainTooltip(tr("New arrays are made on this device. Open ones stay where they are.\n%1")
                                            .arg(deviceRemark(m_session))
                                            .trimmed()));
    showMemory();
}

void DeviceBar::showMemory()
{
    const MemoryUse use =
        m_session.device() != nullptr ? m_session.device()->memory.value_or(MemoryUse()) : MemoryUse();
    m_memory->setText(use.total > 0 ? tr("%1 free of %2").arg(toQt(formatBytes(use.free)), toQt(formatBytes(use.total)))
                                    : QString());
}

} // namespace tb::ui
