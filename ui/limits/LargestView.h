#pragma once

#include "engine/Engine.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Grid.h"

#include <QCheckBox>
#include <QCoreApplication>

namespace tb::ui {

/// The largest array of each shape that fits, for a format and flags.
class LargestView : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LargestView)

public:
    explicit LargestView(Engine& engine);

    /// A profile is a device without an id.
    void setSource(const DeviceState& source);

private:
    void refresh();

    Engine& m_engine;
    DeviceState m_source;
    int m_latestQuestion = 0;
    QComboBox* m_format = named(new QComboBox, "largestFormat", tr("Format"));
    QSpinBox* m_layers = countBox("largestLayers", tr("Layers"), 1, 4);
    QCheckBox* m_mips = named(new QCheckBox(tr("Full mip chain")), "largestMips");
    QCheckBox* m_surface = named(new QCheckBox(tr("Surface")), "largestSurface");
    Grid* m_grid = new Grid("largestArrays", tr("The largest arrays that fit"));
};

} // namespace tb::ui
