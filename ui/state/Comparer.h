#pragma once

#include "measure/Compare.h"
#include "ui/state/OpenArray.h"

namespace tb::ui {

/// A comparison of two open arrays, kept up to date while either is edited. It ends when one is closed.
class Comparer : public QObject {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { First, Second, Wipe, HeatMap };

    struct Findings {
        Comparison comparison;
        Texture differences; ///< On the first array's device.
        double largestFinite = 0;
    };

    explicit Comparer(std::shared_ptr<SpillStore> store) : m_store(std::move(store)) {}

    void start(OpenArray& first, OpenArray& second);
    void stop();

    OpenArray* first() const { return m_first; }
    /// Null unless `array` is the first of two whose extents agree.
    OpenArray* secondOf(const OpenArray* array) const;
    OpenArray* second() const { return m_second; }

    Mode mode() const { return m_mode; }
    void setMode(Mode mode);
    /// The share of the canvas's width, from the left, that shows the first array.
    double wipe() const { return m_wipe; }
    void setWipe(double share);

    /// Empty while they are being worked out.
    const std::optional<Result<Findings>>& findings() const { return m_findings; }

Q_SIGNALS:
    void changed();

private:
    void refresh();
    void compareWith(const std::function<Result<Texture>(Device&)>& second);

    std::shared_ptr<SpillStore> m_store;
    QPointer<OpenArray> m_first;
    QPointer<OpenArray> m_second;
    std::unique_ptr<QObject> m_connections;
    std::unique_ptr<QObject> m_latestJob; ///< The receiver of its result.
    std::shared_ptr<Progress> m_pending;
    Mode m_mode = Mode::Wipe;
    double m_wipe = 0.5;
    std::optional<Result<Findings>> m_findings;
};

} // namespace tb::ui
