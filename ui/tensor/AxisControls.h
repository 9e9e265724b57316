#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>

class QButtonGroup;
class QSlider;

namespace tb::ui {

/// One axis of the current array's tensor: its name and length, its role, and which of its elements are shown.
class AxisControls : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(AxisControls)

public:
    AxisControls(Session& session, size_t axis);

    /// The tensor has this axis.
    void showSlice(const SliceInfo& slice);

private:
    class ChannelBox;

    void addRoles();
    void addPlaceControls();
    /// Gives the widget a name that ends in the axis's number, and adds it to the row.
    template <class Widget>
    Widget* add(Widget* widget, const char* name, const QString& title, int stretch = 0);
    /// Every axis keeps its index.
    void giveRole(char role);
    void change(const std::function<void(Slicing&)>& edit);

    Session& m_session;
    size_t m_axis;
    bool m_updating = false;
    QLabel* m_title = nullptr;
    QButtonGroup* m_roles = nullptr;
    QSpinBox* m_index = nullptr;
    QSlider* m_slider = nullptr;
    QToolButton* m_play = nullptr;
    std::array<ChannelBox*, 3> m_channels{};
};

} // namespace tb::ui
