#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QListView;
class QProgressBar;

namespace tb::ui {

/// The open arrays, and the device that new ones go to, with its memory.
class ResourcesPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ResourcesPanel)

public:
    explicit ResourcesPanel(Session& session);

    /// For the list's context menu.
    void addArrayActions(const QList<QAction*>& actions);
    QSize sizeHint() const override { return {236, 300}; }

private:
    void showDevices();
    void showMemory();

    Session& m_session;
    QListView* m_list;
    QComboBox* m_device = named(new QComboBox, "device", tr("Device for new arrays"));
    QProgressBar* m_meter;
    QLabel* m_memory = plainLabel("deviceMemory");
    QLabel* m_remark = plainLabel("deviceRemark");
};

} // namespace tb::ui
