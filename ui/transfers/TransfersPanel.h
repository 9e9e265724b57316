#pragma once

#include "ui/state/TransferModel.h"

#include <QCoreApplication>
#include <QTreeView>

namespace tb::ui {

/// The transfer log, following its newest entry.
class TransfersPanel : public QTreeView {
    Q_DECLARE_TR_FUNCTIONS(TransfersPanel)

public:
    explicit TransfersPanel(TransferModel& transfers);

    QSize sizeHint() const override { return {600, fontMetrics().height() * 6}; }

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace tb::ui
