#pragma once

#include "ui/state/Devices.h"
#include "ui/widgets/Grid.h"

namespace tb::ui {

/// Which device can access which other's memory, with a check box to enable that.
class PeersView : public QWidget {
    Q_OBJECT

public:
    explicit PeersView(Devices& devices);

private:
    void refresh();

    Devices& m_devices;
    Grid* m_grid = new Grid("peerMatrix", tr("Peer access"));
};

} // namespace tb::ui
