#pragma once

#include <QWidget>

namespace tb::ui {

/// Stacks bars over other widgets, which keep their places however the bars come and go. It is as large as its visible
/// bars, and lies at the bottom of the first of its hosts that is visible.
class FloatingColumn : public QWidget {
public:
    /// The hosts are `parent` or lie within it.
    FloatingColumn(QWidget* parent, const QList<QWidget*>& hosts, const QList<QWidget*>& bars);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void place();

    QList<QWidget*> m_hosts;
};

} // namespace tb::ui
