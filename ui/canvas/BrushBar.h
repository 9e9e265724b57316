#pragma once

#include "ui/state/Session.h"

#include <QWidget>

namespace tb::ui {

/// The brush's value and size. It shows while the brush or the eyedropper is the tool.
class BrushBar : public QWidget {
    Q_OBJECT

public:
    explicit BrushBar(Session& session);
};

} // namespace tb::ui
