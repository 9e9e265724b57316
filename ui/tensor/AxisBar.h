#pragma once

#include "ui/tensor/AxisControls.h"

#include <QScrollArea>

class QGridLayout;

namespace tb::ui {

/// The axes of the current array's tensor, two to a row. It is hidden for other arrays.
class AxisBar : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(AxisBar)

public:
    explicit AxisBar(Session& session);

private:
    void refresh();
    void rebuild(size_t rank, bool hasParts);

    Session& m_session;
    QGridLayout* m_grid;
    std::vector<AxisControls*> m_axes;
    QComboBox* m_part = named(new QComboBox, "complexPart", tr("Part of the complex values"));
};

} // namespace tb::ui
