#pragma once

#include "export/ExportPlan.h"
#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QCoreApplication>

class QCheckBox;
class QLineEdit;

namespace tb::ui {

/// Chooses the file and the part of an array to save, and says beforehand what the file will not keep.
class SaveDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(SaveDialog)

public:
    /// `whenSaved` is called once a save has left the array without unsaved changes.
    SaveDialog(QWidget* parent, Session& session, const Pane& pane, std::function<void()> whenSaved = {});

    void accept() override;

private:
    enum class Part : std::uint8_t { Whole, OneEntry, Slice, Level, Layer, Image, Series };
    enum class Cells : std::uint8_t { HStrip, VStrip, Grid };

    void listParts();
    void listLayouts();
    void repeatChoices(const ExportRequest& last);
    ExportRequest request() const;
    void refresh() override;
    /// The plan for the form as it stands. It lacks the span of the values while that is being measured.
    Result<ExportPlan> plan();
    /// Another program has written to the file that the plan replaces, since the array was read from it.
    bool replacesChanges(const ExportPlan& plan) const;
    void measure(const Region& texels);
    void saveIfAgreed(const ExportPlan& plan);
    void save(const ExportPlan& plan);

    Session& m_session;
    const Pane& m_pane;
    OpenArray& m_array;
    std::function<void()> m_whenSaved;
    QLineEdit* m_path;
    QComboBox* m_kind = named(new QComboBox, "kind");
    QComboBox* m_part = named(new QComboBox, "part");
    QComboBox* m_layout = named(new QComboBox, "layout");
    QComboBox* m_cells = named(new QComboBox, "sliceLayout", tr("Layout of the slices or layers"));
    QSpinBox* m_columns = countBox("gridColumns", tr("Columns"), 0, 0);
    QCheckBox* m_eachLevel;
    QCheckBox* m_keepValues;
    QCheckBox* m_normalize;
    std::optional<Region> m_measured; ///< The texels that `m_span` is of, or is about to be.
    std::optional<Result<ValueSpan>> m_span;
    std::vector<EntryInfo> m_sourceEntries;
    bool m_acceptsWhenMeasured = false;
};

/// Adds a Save button to a question about discarding the array's changes.
void offerToSave(QMessageBox& question, Session& session, OpenArray& array, const std::function<void()>& whenSaved);

} // namespace tb::ui
