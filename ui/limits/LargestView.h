#pragma once

#include "limits/SizeReport.h"
#include "ui/limits/SizeForm.h"
#include "ui/state/Session.h"
#include "ui/widgets/Grid.h"

#include <QCoreApplication>
#include <QPushButton>

namespace tb::ui {

/// How many more layers the current array can have, and the largest arrays of any kind that fit.
class LargestView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LargestView)

public:
    explicit LargestView(Session& session);

    /// A profile is a device without an id. The form starts afresh if the current array has changed meanwhile.
    void setSource(const DeviceState& source);

private:
    void refresh();
    void refreshIfMemoryChanged();
    void showMoreLayers(const SizeReport& report);
    void showSizes(const SizeReport& report);
    void addAnswer(const QString& title, const Result<LargestArray>& found);

    Session& m_session;
    DeviceState m_source;
    std::optional<std::pair<ArrayId, Descriptor>> m_startedFrom;
    int m_latestQuestion = 0;
    size_t m_freeWhenAsked = 0;
    TintedBar* m_arrayBar = new TintedBar;
    QLabel* m_array = plainLabel("largestCurrent");
    QLabel* m_more = plainLabel("largestMore");
    QLabel* m_moreDetails = plainLabel("largestMoreDetails");
    QPushButton* m_restart = named(new QPushButton(tr("Start From This Array")), "largestRestart");
    SizeForm* m_form = new SizeForm;
    QLabel* m_problem = plainLabel("largestProblem");
    Grid* m_grid = new Grid("largestArrays", tr("The largest arrays that fit"));
};

} // namespace tb::ui
