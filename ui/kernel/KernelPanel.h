#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"
#include "userkernel/UserKernel.h"

#include <QCoreApplication>

class QListWidget;
class QMenu;
class QPushButton;

namespace tb::ui {

class CodeEditor;

/// Run My Kernel: the user's device function, what it may read, where its result goes, and what came of it.
class KernelPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(KernelPanel)
public:
    explicit KernelPanel(Session& session);
    QSize sizeHint() const override { return {400, 80}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class Target : std::uint8_t { WholeArray, ShownImage, Selection, NewArray };

    QWidget* buildBar();
    void listExamples(QMenu* menu);
    void openSource();
    void saveSource();
    void keepText();
    void offerExample();
    void refresh();
    /// The panes of the current array, and then of the others on its device.
    std::vector<const Pane*> inputs() const;
    void check();
    void run();

    void showReport(const KernelReport& report);

    Session& m_session;
    CodeEditor* m_editor;
    /// What the editor holds for as long as the user has put nothing into it. Empty from then on.
    std::optional<QString> m_offered;
    bool m_isOffering = false;
    QListWidget* m_messages;
    QLabel* m_textures = plainLabel("kernelTextures");
    QComboBox* m_target = named(new QComboBox, "kernelTarget", tr("Where the result goes"));
    QSpinBox* m_limit = countBox("kernelLimit", tr("Time limit"), 1, 10);
    QPushButton* m_check;
    QPushButton* m_run;
    QPushButton* m_cancel;
    QToolButton* m_examples = named(new QToolButton, "kernelExamples");
};

} // namespace tb::ui
