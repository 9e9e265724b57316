#pragma once

#include "ui/state/Jobs.h"

#include <QWidget>

namespace tb::ui {

/// In the status bar: the running job, its progress and a way to cancel it. Short jobs never show.
class JobBar : public QWidget {
    Q_OBJECT

public:
    explicit JobBar(Jobs& jobs);
};

} // namespace tb::ui
