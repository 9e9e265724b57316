#pragma once

#include "ui/common/Navigator.h"

#include <QCoreApplication>

class QButtonGroup;
class QComboBox;
class QLabel;
class QToolButton;

namespace tb::ui {

/// Above the canvas while the current array is compared with another: how the two are shown, and how they differ.
class CompareBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(CompareBar)

public:
    CompareBar(Session& session, const Navigator& navigator);

private:
    QLayout* makeModeRow();
    QLayout* makeFindingsRow(const Navigator& navigator);
    void showComparison();
    void showParts();

    Session& m_session;
    Comparer& m_comparer;
    QButtonGroup* m_modes = nullptr;
    QLabel* m_notice = nullptr;
    QLabel* m_findings = nullptr;
    QComboBox* m_parts = nullptr;
    QStringList m_partNames; ///< As listed.
    QToolButton* m_worst = nullptr;
    QLabel* m_structure = nullptr;
};

/// Shows the first of these parts after the image on show, or else the very first. There is at least one.
void showNextPart(Pane& pane, const std::vector<DifferingPart>& parts);

} // namespace tb::ui
