#pragma once

#include "import/ImportPlan.h"
#include "ui/widgets/Controls.h"

namespace tb::ui {

/// Chooses how a picture is cut into slices or layers: as detected, not at all, or by columns and rows.
class GridFields : public QWidget {
    Q_OBJECT

public:
    GridFields();

    /// Unset for the grid that is detected.
    Result<std::optional<SliceGrid>> grid() const;
    /// Shows the grid that was detected. A refusal's suggestion becomes the numbers to start from.
    void showFor(const Result<ImportPlan>& plan);
    /// Cuts by the numbers as they stand.
    void cutByNumbers();

Q_SIGNALS:
    void changed();

private:
    enum class Cut : std::uint8_t { Whole, ByNumbers };

    QComboBox* m_cut;
    QSpinBox* m_columns;
    QSpinBox* m_rows;
    QSpinBox* m_filled;
    QWidget* m_numbers;
};

} // namespace tb::ui
