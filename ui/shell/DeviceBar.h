#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

namespace tb::ui {

/// What sets the current device apart from a GPU, and why there is no CUDA device. Empty for a GPU.
QString deviceRemark(const Session& session);

/// The device that new arrays go to, and its free memory, for the status bar.
class DeviceBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(DeviceBar)

public:
    explicit DeviceBar(Session& session);

private:
    void showDevices();
    void showMemory();

    Session& m_session;
    QComboBox* m_device = named(new QComboBox, "device", tr("Device for new arrays"));
    QLabel* m_memory = plainLabel("deviceMemory");
};

} // namespace tb::ui
