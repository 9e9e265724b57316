#pragma once

#include "model/Memcpy.h"

#include <QCoreApplication>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>

#include <functional>

namespace tb::ui {

/// Boxes for some numbers of a copy. Each shows only where the call takes it, with the call's name and unit for it.
class CopyFields {
    Q_DECLARE_TR_FUNCTIONS(CopyFields)

public:
    /// Adds a row to `grid`, whose widget then owns it. `edited` is called as the user types.
    void add(QGridLayout* grid, MemcpyField field, const QString& objectName,
             const std::function<void(size_t)>& edited);
    void show(const Memcpy& copy);

private:
    struct Row {
        MemcpyField field;
        QLabel* name;
        QDoubleSpinBox* box; ///< Since byte counts are beyond QSpinBox's int.
        QLabel* unit;

        void setVisible(bool isVisible) const;
    };

    std::vector<Row> m_rows;
};

} // namespace tb::ui
