#pragma once

#include "batch/Batch.h"

#include <QCoreApplication>
#include <QTableWidget>

namespace tb::ui {

/// A row for each file of a batch: its output, and what has become of it. Those that fail move to the top.
class BatchTable : public QTableWidget {
    Q_DECLARE_TR_FUNCTIONS(BatchTable)

public:
    BatchTable();

    void showPlan(const BatchPlan& plan);
    void showOutcome(const FileOutcome& outcome);

    int saved() const { return m_saved; }
    int failed() const { return m_failed; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    int m_saved = 0;
    int m_failed = 0;
};

} // namespace tb::ui
