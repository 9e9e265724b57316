#include "ui/limits/PeersView.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QVBoxLayout>

namespace tb::ui {

PeersView::PeersView(Devices& devices) : m_devices(devices)
{
    QLabel* remark = plainLabel("peerRemark");
    remark->setText(tr("Device > Move Array To copies peer to peer where the receiving device has access enabled, and "
                       "otherwise through the host."));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(remark);
    layout->addWidget(m_grid);
    m_grid->setSelectionBehavior(Grid::SelectItems);

    connect(&devices, &Devices::changed, this, &PeersView::refresh, Qt::QueuedConnection);
    connect(m_grid, &Grid::itemChanged, this, [this](const QTableWidgetItem* item) {
        const std::vector<DeviceInfo>& all = m_devices.available();
        m_devices.setPeerAccess(all[item->row()].id, all[item->column()].id, item->checkState() == Qt::Checked);
    });
}

void PeersView::refresh()
{
    const QSignalBlocker filling(m_grid);
    const std::vector<DeviceInfo>& all = m_devices.available();
    QStringList sources;
    QStringList receivers;
    for (const DeviceInfo& device : all) {
        sources << tr("from %1").arg(toQt(device.id));
        receivers << tr("to %1").arg(toQt(device.id));
    }
    m_grid->start(sources, receivers);
    for (int row = 0; row < receivers.size(); ++row) {
        for (int column = 0; column < sources.size(); ++column) {
            const std::string& peer = all[column].id;
            if (std::ranges::count(all[row].peers, peer) > 0)
                m_grid->put(row, column, tr("peer to peer"))
                    ->setCheckState(m_devices.hasPeerAccess(all[row].id, peer) ? Qt::Checked : Qt::Unchecked);
            else
                m_grid->put(row, column, row == column ? QStringLiteral("–") : tr("through the host"));
        }
    }
    m_grid->resizeColumnsToContents();
}

} // namespace tb::ui
