#include "ui/limits/PeersView.h"

#include "engine/jobs/DeviceJobs.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QVBoxLayout>

namespace tb::ui {

PeersView::PeersView(Session& session) : m_session(session)
{
    QLabel* remark = plainLabel("peerRemark");
    remark->setText(tr("Device > Move Array To copies peer to peer where the receiving device has access enabled, and "
                       "otherwise through the host."));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(remark);
    layout->addWidget(m_grid);
    m_grid->setSelectionBehavior(Grid::SelectItems);

    connect(&session, &Session::devicesChanged, this, &PeersView::refresh, Qt::QueuedConnection);
    connect(m_grid, &Grid::itemChanged, this, [this](const QTableWidgetItem* item) {
        const std::vector<DeviceInfo>& all = m_session.devices().available;
        setAccess(all[item->row()].id, all[item->column()].id, item->checkState() == Qt::Checked);
    });
}

void PeersView::setAccess(const std::string& device, const std::string& peer, bool enabled)
{
    const auto finish = [this](const Result<void>& outcome) {
        if (!outcome)
            m_session.tell(outcome.error());
        QMetaObject::invokeMethod(this, &PeersView::refresh, Qt::QueuedConnection);
    };
    const auto set = [=, this](const Result<const DeviceState*>& opened) {
        if (!opened)
            return finish(Failure(opened.error()));
        m_session.engine().run({.device = device}, SetPeerAccess{peer, enabled}, {}, this, finish);
    };
    m_session.engine().openDevice(device, {this, set});
}

void PeersView::refresh()
{
    const QSignalBlocker filling(m_grid);
    const std::vector<DeviceInfo>& all = m_session.devices().available;
    const std::map<std::string, DeviceState>& open = m_session.devices().open;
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
                    ->setCheckState(open.contains(all[row].id) && open.at(all[row].id).enabledPeers.contains(peer)
                                        ? Qt::Checked
                                        : Qt::Unchecked);
            else
                m_grid->put(row, column, row == column ? QStringLiteral("–") : tr("through the host"));
        }
    }
    m_grid->resizeColumnsToContents();
}

} // namespace tb::ui
