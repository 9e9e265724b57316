#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Grid.h"

#include <QCoreApplication>

namespace tb::ui {

/// Which device can access which other's memory, with a check box to enable that.
class PeersView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PeersView)

public:
    explicit PeersView(Session& session);

private:
    void refresh();
    /// Opens the device if need be.
    void setAccess(const std::string& device, const std::string& peer, bool enabled);

    Session& m_session;
    Grid* m_grid = new Grid("peerMatrix", tr("Peer access"));
};

} // namespace tb::ui
