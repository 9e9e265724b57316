#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QMenu;
class QSlider;

namespace tb::ui {

/// Above the canvas: what to show of the current array, and how. It has only the controls that apply to the array.
class ViewBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ViewBar)

public:
    /// `display` holds the commands for color maps, marks and the like.
    ViewBar(Session& session, QAction* play, QMenu* display, const std::array<QAction*, 3>& links);

private:
    void connectControls();
    void rebuildChoices();
    void showSettings();
    void change(const std::function<void(ViewSettings&)>& edit);

    Session& m_session;
    QComboBox* m_mode = named(new QComboBox, "viewMode", tr("View"));
    QComboBox* m_face = named(new QComboBox, "viewFace", tr("Face"));
    QSpinBox* m_layer = countBox("viewLayer", tr("Layer"), 0, 0);
    QSlider* m_layerSlider;
    QToolButton* m_play = named(new QToolButton, "viewPlay");
    QSpinBox* m_rate = countBox("viewRate", tr("Frames per second"), 1, 1);
    QDoubleSpinBox* m_density = named(new QDoubleSpinBox, "viewDensity", tr("Density"));
    QComboBox* m_level = named(new QComboBox, "viewLevel", tr("Mip level"));
    QComboBox* m_plane = named(new QComboBox, "viewPlane", tr("YUV plane"));
    std::array<QToolButton*, 4> m_channels{};
    QDoubleSpinBox* m_exposure = named(new QDoubleSpinBox, "viewExposure", tr("Exposure"));
    bool m_updating = false;
};

} // namespace tb::ui
