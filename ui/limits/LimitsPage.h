#pragma once

#include "ui/limits/CopyView.h"
#include "ui/limits/LargestView.h"
#include "ui/limits/LimitsTable.h"
#include "ui/limits/SupportView.h"

#include <QStackedWidget>
#include <QTabBar>

namespace tb::ui {

/// What the current device, or a profile, allows.
class LimitsPage : public QWidget {
    Q_OBJECT

public:
    explicit LimitsPage(Session& session);

    /// Turns to the view that judges a copy, and gives it the focus.
    void showCopyView();
    void showLargestView();

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// A profile is a device without an id.
    std::optional<DeviceState> source() const;
    void listSources();
    void openProfile(const Path& path);
    void saveProfile(const QString& filter);
    /// Only the view that is in sight, since the others would keep the device busy.
    void refresh();

    Session& m_session;
    QComboBox* m_source = named(new QComboBox, "limitsSource", tr("Device or profile"));
    QTabBar* m_view = named(new QTabBar, "limitsView", tr("View"));
    QStackedWidget* m_views = new QStackedWidget;
    LimitsTable* m_table;
    SupportView* m_support;
    LargestView* m_largest;
    CopyView* m_copy;
    QWidget* m_peers;
    QLabel* m_published = plainLabel("limitsPublished");
};

} // namespace tb::ui
