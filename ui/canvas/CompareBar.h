#pragma once

#include "ui/common/Navigator.h"

#include <QCoreApplication>

class QButtonGroup;
class QComboBox;
class QLabel;
class QToolButton;

namespace tb::ui {

/// Above the canvas while an array on it is compared: how the active pane shows the two, and how they differ.
class CompareBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(CompareBar)

public:
    CompareBar(Session& session, const Navigator& navigator);

private:
    QLayout* makeModeRow();
    QLayout* makeFindingsRow(const Navigator& navigator);
    /// The active pane's. May be null.
    const Comparer* comparer() const;
    void refresh();
    void showChoice(const Pane& pane);
    void showFindings(const Comparer& comparer);
    void showParts();

    Session& m_session;
    QButtonGroup* m_modes = nullptr;
    QComboBox* m_errorView = nullptr;
    QLabel* m_notice = nullptr;
    QComboBox* m_scope = nullptr;
    QLabel* m_findings = nullptr;
    QLabel* m_similarity = nullptr;
    QComboBox* m_parts = nullptr;
    QStringList m_partNames; ///< As listed.
    QToolButton* m_worst = nullptr;
    QLabel* m_structure = nullptr;
};

/// Shows the first of these parts after the image on show, or else the very first. There is at least one.
void showNextPart(Pane& pane, const std::vector<DifferingPart>& parts);

} // namespace tb::ui
