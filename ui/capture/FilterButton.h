#pragma once

#include "capture/EventOutline.h"

#include <QToolButton>

namespace tb::ui {

/// Its menu chooses the kernels whose launches are listed, and whether only the chosen array's events are.
class FilterButton : public QToolButton {
    Q_OBJECT

public:
    FilterButton();

    /// Takes the filter away, too.
    void setKernels(const std::vector<std::string>& names);
    void setResource(size_t resource, const std::string& name);
    /// It has no collapsed ranges.
    EventFilter filter() const;

Q_SIGNALS:
    void filterChanged();

private:
    void clear();
    void noteChange();

    QAction* m_all;
    QAction* m_onlyResource;
    std::vector<std::pair<std::string, QAction*>> m_kernels;
    size_t m_resource = 0;
    QString m_resourceName;
};

} // namespace tb::ui
