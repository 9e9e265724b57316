#pragma once

#include "engine/Engine.h"

#include <QCoreApplication>
#include <QWidget>

namespace tb::ui {

/// In the status bar: the running job, its progress and a way to cancel it. Short jobs never show.
class JobBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(JobBar)

public:
    explicit JobBar(Engine& engine);
};

} // namespace tb::ui
