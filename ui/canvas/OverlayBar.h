#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;

namespace tb::ui {

/// Above the canvas while a pane has an overlay: its style and its opacity.
class OverlayBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(OverlayBar)

public:
    explicit OverlayBar(Session& session);

private:
    /// The active pane if it has an overlay, or else the first that has one. May be null.
    Pane* pane() const;
    void changeLook(const std::function<void(OverlayLook&)>& change);
    void refresh();

    Session& m_session;
    QLabel* m_name;
    QComboBox* m_style;
    QSlider* m_opacity;
    QLabel* m_percent;
};

} // namespace tb::ui
