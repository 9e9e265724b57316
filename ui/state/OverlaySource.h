#pragma once

#include "ui/state/OpenArray.h"
#include "ui/state/UnlistedArray.h"

namespace tb::ui {

/// Keeps an array ready to be drawn over another, on the same device. Both must outlive it.
class OverlaySource : public QObject {
    Q_OBJECT

public:
    OverlaySource(Engine& engine, OpenArray& below, OpenArray& above);

    /// Of the array or its copy. Empty until that is there, and while it does not suit the array below.
    std::optional<ArrayId> id() const;
    /// Empty while nothing stands in the way.
    QString problem() const;

Q_SIGNALS:
    void changed();

private:
    void refresh();

    OpenArray& m_below;
    OpenArray& m_above;
    UnlistedArray m_copy;
    std::optional<size_t> m_copiedWrites;
    QString m_whyNoCopy;
};

} // namespace tb::ui
