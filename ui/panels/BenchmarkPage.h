#pragma once

#include "ui/models/Session.h"
#include "ui/widgets/Controls.h"
#include "workflows/CopyBenchmark.h"

class QCheckBox;
class QPushButton;
class QTreeWidget;

namespace tb::ui {

class Plot;

/// Times the current device's copy paths and plots them as they come in.
class BenchmarkPage : public QWidget {
    Q_OBJECT

public:
    explicit BenchmarkPage(Session& session);

    void start();

private:
    void add(const CopyMeasurement& measurement);
    void showResults();
    void showState();

    Session& m_session;
    std::vector<CopyMeasurement> m_results;
    std::shared_ptr<Progress> m_running;
    QPushButton* m_run;
    QCheckBox* m_quick;
    QPushButton* m_export;
    QLabel* m_caption = new ElidedLabel("benchmarkCaption");
    Plot* m_plot;
    QTreeWidget* m_table;
};

} // namespace tb::ui
