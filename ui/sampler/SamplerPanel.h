#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QScrollArea>

namespace tb::ui {

class FetchReport;

/// The texture object of the current array, and one fetch through it. While the panel is in sight, the canvas is drawn
/// through that object.
class SamplerPanel : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(SamplerPanel)
public:
    SamplerPanel(Session& session, QAction* zoomToFetch, QAction* copyAsCode, QAction* runKernel);
    QSize sizeHint() const override { return {300, 300}; }
    void setActive(bool active);

private:
    void refresh();
    void requestFetch(Pane& pane);

    Session& m_session;
    QWidget* m_fields = new QWidget;
    QWidget* m_settings;
    QLabel* m_empty = plainLabel("samplerEmpty");
    QLabel* m_findings = plainLabel("samplerFindings");
    FetchReport* m_report;
    bool m_active = false;
};

} // namespace tb::ui
