#pragma once

#include "ui/models/Session.h"
#include "ui/widgets/Controls.h"

class QSlider;

namespace tb::ui {

QString viewModeTitle(ViewMode mode);

/// Above the canvas: what to show of the current array, and how. It has only the controls that apply to the array.
class ViewBar : public QWidget {
    Q_OBJECT

public:
    explicit ViewBar(Session& session);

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
    QComboBox* m_level = named(new QComboBox, "viewLevel", tr("Mip level"));
    QComboBox* m_plane = named(new QComboBox, "viewPlane", tr("YUV plane"));
    std::array<QToolButton*, 4> m_channels{};
    QDoubleSpinBox* m_exposure = named(new QDoubleSpinBox, "viewExposure", tr("Exposure"));
    bool m_updating = false;
};

} // namespace tb::ui
