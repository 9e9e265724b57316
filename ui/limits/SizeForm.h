#pragma once

#include "limits/SizeQuestion.h"
#include "ui/widgets/Controls.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {

/// Asks for a kind of array, and for those of its sizes that are not to be solved.
class SizeForm : public QWidget {
    Q_OBJECT

public:
    SizeForm();

    /// Takes the array's kind and proportions, and has its sizes ready to be fixed.
    void startFrom(const Descriptor& array);
    /// One for each shape that is asked for. Fails for proportions that cannot be read.
    Result<std::vector<SizeQuestion>> questions() const;

Q_SIGNALS:
    void changed();

private:
    struct SizeField {
        QCheckBox* isFixed = nullptr;
        QSpinBox* length = nullptr;
    };

    void layOut();
    /// Shows the fields that the shape has, and tells of the change.
    void adoptChange();
    SizeQuestion questionFor(Shape shape) const;

    QComboBox* m_shape = named(new QComboBox, "largestShape", tr("Shape"));
    QComboBox* m_format = named(new QComboBox, "largestFormat", tr("Format"));
    QComboBox* m_mips = named(new QComboBox, "largestMips", tr("Mip levels"));
    QCheckBox* m_surface = named(new QCheckBox(tr("Surface")), "largestSurface");
    QCheckBox* m_gather = named(new QCheckBox(tr("Gather")), "largestGather");
    std::array<SizeField, kDimensions.size()> m_sizes;
    QLineEdit* m_proportions = named(new QLineEdit, "largestProportions", tr("Proportions"));
    QWidget* m_proportionsRow = nullptr;
    bool m_isStarting = false;
};

} // namespace tb::ui
