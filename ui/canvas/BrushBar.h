#pragma once

#include "ui/state/Session.h"

#include <QCoreApplication>
#include <QWidget>

namespace tb::ui {

/// The brush's value and size. It shows while the brush or the eyedropper is the tool.
class BrushBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(BrushBar)

public:
    explicit BrushBar(Session& session);
};

} // namespace tb::ui
