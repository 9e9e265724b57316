#pragma once

#include "ui/batch/BatchRecipe.h"
#include "ui/batch/BatchTable.h"
#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>

#include <functional>
#include <set>
#include <string>

namespace tb::ui {

/// Applies the recipe of an array to the files of a folder. It stays open to show how each has fared.
class BatchDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(BatchDialog)

public:
    /// How the command line says the same.
    struct Wording {
        std::string loadingOptions;
        std::function<Result<std::string>(const Conversion&)> command;
    };

    BatchDialog(QWidget* parent, Session& session, const OpenArray& array, BatchRecipe recipe, Wording wording);

    void accept() override;
    /// Stops a batch that is running, and otherwise closes the dialog.
    void reject() override;

private:
    enum class Phase : std::uint8_t { Choosing, Starting, Running, Stopping };

    void suggestFiles(const OpenArray& array);
    QWidget* stepList() const;

    Result<Conversion> pattern() const;
    void refresh() override;
    void showPlanned(const Result<BatchPlan>& plan);
    void confirmAndRun(BatchPlan plan);
    void run(const BatchPlan& plan);
    void showOutcome(const FileOutcome& outcome);
    void showEnd(const Result<void>& end);
    void setPhase(Phase phase);

    Session& m_session;
    BatchRecipe m_recipe;
    Wording m_wording;
    Phase m_phase = Phase::Choosing;
    bool m_isPlanning = false;
    bool m_isPlanStale = false; ///< The fields have changed since the plan under way was asked for.
    JobId m_job = JobId::None;
    std::vector<Path> m_outputs; ///< Of the batch that runs.
    /// Outputs that became a series whose files were there, which no plan can know beforehand.
    std::set<Path> m_takenSeries;

    QLineEdit* m_inputFolder = named(new QLineEdit, "batchInput", tr("Input folder"));
    QLineEdit* m_filter = named(new QLineEdit, "batchFilter", tr("Only these files"));
    QLineEdit* m_outputFolder = named(new QLineEdit, "batchOutput", tr("Output folder"));
    QLineEdit* m_name = named(new QLineEdit, "batchName", tr("Output name"));
    QComboBox* m_kind = named(new QComboBox, "batchKind", tr("Kind of file"));
    BatchTable* m_table = new BatchTable;
    QPlainTextEdit* m_command = named(new QPlainTextEdit, "batchCommand", tr("The same as a command"));
    QProgressBar* m_progress = named(new QProgressBar, "batchProgress", tr("Progress"));
    QPushButton* m_copy = addOtherButton("batchCopy", tr("Cop&y as Command"));
};

} // namespace tb::ui
