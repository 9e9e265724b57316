#pragma once

#include "ui/common/Navigator.h"

#include <QCoreApplication>

namespace tb::ui {

/// Above the canvas while the current array is compared with another: how the two are shown, and how they differ.
class CompareBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(CompareBar)

public:
    CompareBar(Session& session, const Navigator& navigator);
};

} // namespace tb::ui
