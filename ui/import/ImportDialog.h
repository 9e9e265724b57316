#pragma once

#include "engine/jobs/CubeImportJobs.h"
#include "import/ImportPlan.h"
#include "ui/state/LatestJob.h"
#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QCoreApplication>

class QCheckBox;

namespace tb::ui {

class FileOptions;
class GridFields;
class ImportPreviews;

/// What to call the array that these inputs become.
QString nameForInputs(const std::vector<Path>& inputs);

/// Shows what some files would become, and lets the user change it before they are loaded.
class ImportDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(ImportDialog)

public:
    enum Reading : std::uint8_t { ByContents, AsRaw };

    /// A device must be ready. `shape` replaces what the files suggest.
    ImportDialog(QWidget* parent, Session& session, std::vector<Path> inputs, std::optional<Shape> shape = std::nullopt,
                 Reading reading = ByContents);

    void accept() override;

private:
    void buildForm(Reading reading);
    Result<ImportRequest> request() const;
    void refresh() override;
    void showInspection(const CubeInspection& inspection);
    /// Returns true if that has dropped choices of the user's, which the inspection still had.
    bool showFaceSources(const CubeInspection& inspection, bool isCube);
    void showRowsFor(const ImportInspection& inspection, bool isCube);
    void showPlan(const ImportPlan& plan);
    void takeRemedy();

    Session& m_session;
    const DeviceState& m_device;
    std::vector<Path> m_inputs;
    LatestJob m_inspection{m_session.engine()};

    QComboBox* m_shape = named(new QComboBox, "shape");
    QComboBox* m_layout = named(new QComboBox, "layout");
    QDoubleSpinBox* m_yaw = named(new QDoubleSpinBox, "yaw");
    QCheckBox* m_mirror;
    QCheckBox* m_scale;
    QSpinBox* m_width = countBox("width", tr("Width"), 1, 512);
    QSpinBox* m_height = countBox("height", tr("Height"), 1, 512);
    QComboBox* m_format = named(new QComboBox, "format");
    QCheckBox* m_normalize;
    QCheckBox* m_keepValues;
    QComboBox* m_content = named(new QComboBox, "content");
    QComboBox* m_color = named(new QComboBox, "color");
    QSpinBox* m_pitch = countBox("pitch", tr("Pitch in bytes"), 0, 0);
    QComboBox* m_mips = named(new QComboBox, "mips");
    QComboBox* m_levelFiles = named(new QComboBox, "levelFiles");
    GridFields* m_grid;
    ImportPreviews* m_previews;
    FileOptions* m_fileOptions;
    QFormLayout* m_rows = nullptr;
    QPushButton* m_remedyButton = nullptr;
    Remedy m_remedy; ///< That the button takes.
};

} // namespace tb::ui
