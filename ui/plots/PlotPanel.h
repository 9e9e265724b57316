#pragma once

#include "ui/plots/PlotSources.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

namespace tb::ui {

class Navigator;
class PlotView;

/// Plots the panes' values along their line, or their pinned texel along an axis. It reads only while it is on the
/// screen.
class PlotPanel : public QWidget {
    Q_OBJECT

public:
    enum class Subject : std::uint8_t { Line, Pin };

    PlotPanel(Session& session, const Navigator& navigator);

    void setActive(bool active);
    void setSubject(Subject subject);

Q_SIGNALS:
    /// The user has drawn a line, and let go of the button. Until then the picture must stay where it is.
    void lineDrawn();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// A plan with the replies that have come for it.
    struct Reading {
        PlotPlan plan;
        std::vector<ProfileChannels> values;
        QString problem;
        size_t awaited = 0;
    };

    void watchLine();
    void refreshSoon();
    void refresh();
    void offerAxes(const Pane* pane);
    /// Empty unless the pin is the subject, and the active pane has one and an axis.
    std::optional<PlotAxis> pinAxis() const;
    QString hint() const;
    std::optional<double> markedPlace() const;
    void read(PlotPlan plan);
    void showReading();
    void goTo(double place);

    Session& m_session;
    const Navigator& m_navigator;
    bool m_active = false;
    bool m_isRefreshDue = false;
    QPointer<const Pane> m_watchedPane;
    std::optional<ProfileLine> m_watchedLine;
    std::vector<PlotAxis> m_axes;
    std::optional<PlotAxis> m_chosenAxis; ///< By the user. It counts for every array that has it.
    Reading m_reading;
    std::array<QObject, kMostPanes> m_receivers; ///< One's request would replace another's.
    QComboBox* m_subject = named(new QComboBox, "plotSubject", tr("What to plot"));
    QComboBox* m_axis = named(new QComboBox, "plotAxis", tr("The axis to plot along"));
    ElidedLabel* m_summary = new ElidedLabel("plotSummary");
    PlotView* m_view;
    QToolButton* m_export;
};

} // namespace tb::ui
