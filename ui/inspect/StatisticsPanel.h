#pragma once

#include "measure/Statistics.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QLineEdit;
class QTreeWidget;

namespace tb::ui {

class Histogram;
struct PlotData;

/// The statistics of the current array, or of the errors that its pane shows, and the black and white points. It
/// measures only while it is on the screen.
class StatisticsPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(StatisticsPanel)

public:
    StatisticsPanel(Session& session, QAction* autoRange, QAction* firstNotFinite, QAction* previousNan,
                    QAction* nextNan);

    void setActive(bool active);
    QSize sizeHint() const override { return {272, 300}; }

private:
    struct ShownErrors {
        ErrorView view;
        std::vector<ArrayId> sources; ///< Empty while they are not ready.
        unsigned channels = 0;
        int secondRevision = 0;

        bool operator==(const ShownErrors&) const = default;
    };
    struct Subject {
        QPointer<const OpenArray> array;
        size_t revision = 0;
        std::optional<Region> region;                                          ///< Empty for the whole tensor.
        std::optional<std::pair<std::optional<size_t>, ComplexPart>> channels; ///< Its channel axis and part.
        std::optional<ShownErrors> errors;

        bool operator==(const Subject&) const = default;
    };

    void refresh();
    void offerScopes(const Pane& pane);
    Subject subjectIn(const Pane& pane) const;
    void measure(const Pane& pane);
    void measureErrors(const Pane& pane);
    void showStatistics(const Statistics& statistics, const std::vector<std::string>& titles);
    void setPoints(ValueRange points);
    QString countText(const Pane& pane) const;
    PlotData exportedHistogram() const;

    Session& m_session;
    bool m_active = false;
    bool m_hadSelection = false;
    Subject m_measured;
    JobId m_pending = JobId::None;
    QComboBox* m_scope = named(new QComboBox, "statisticsScope", tr("What to measure"));
    Histogram* m_histogram;
    ElidedLabel* m_count = new ElidedLabel("statisticsCount");
    QToolButton* m_export;
    QLineEdit* m_black;
    QLineEdit* m_white;
    QTreeWidget* m_table;
    QToolButton* m_firstNotFinite;
    QWidget* m_nanSteps;
};

} // namespace tb::ui
