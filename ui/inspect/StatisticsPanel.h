#pragma once

#include "measure/Statistics.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QLineEdit;
class QTreeWidget;

namespace tb::ui {

class Histogram;

/// The current array's statistics and its black and white points. It measures only while it is on the screen.
class StatisticsPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(StatisticsPanel)

public:
    StatisticsPanel(Session& session, QAction* autoRange, QAction* firstNotFinite, QAction* previousNan,
                    QAction* nextNan);

    void setActive(bool active);
    QSize sizeHint() const override { return {272, 300}; }

private:
    struct Subject {
        QPointer<const OpenArray> array;
        int revision = 0;
        Region region;

        bool operator==(const Subject&) const = default;
    };

    void refresh();
    void showStatistics(const Statistics& statistics, const std::string& letters);
    void setPoints(ValueRange points);

    Session& m_session;
    bool m_active = false;
    bool m_hadSelection = false;
    Subject m_measured;
    JobId m_pending = JobId::None;
    QComboBox* m_scope = named(new QComboBox, "statisticsScope", tr("What to measure"));
    Histogram* m_histogram;
    QLineEdit* m_black;
    QLineEdit* m_white;
    QTreeWidget* m_table;
    QToolButton* m_firstNotFinite;
    QWidget* m_nanSteps;
};

} // namespace tb::ui
