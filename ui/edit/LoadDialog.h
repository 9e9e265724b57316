#pragma once

#include "ui/edit/InputPreparer.h"
#include "ui/edit/LoadPlaceFields.h"
#include "ui/state/LatestJob.h"

namespace tb::ui {

/// Puts files, another array or the clipboard into whole cubes, layers, faces or slices of the pane's array. Its button
/// is enabled once the whole input has been read for the preview.
class LoadDialog : public ArrayDialog {
    Q_DECLARE_TR_FUNCTIONS(LoadDialog)

public:
    struct Start {
        /// Of the two ways to replace, the input chooses one for as long as the user has not.
        LoadAction action = LoadAction::ReplaceCube;
        std::vector<Path> files;
        bool usesClipboard = false;
        std::optional<Region> image; ///< Else the shown one, or the face that a file is named as.
        std::function<void(const std::vector<Path>&)> openAsNew;
    };

    LoadDialog(QWidget* parent, Session& session, Pane& pane, const Start& start);
    void accept() override;

private:
    void addSourceRows();
    void addReadingRows();
    void addPreview();

    void chooseFiles(const std::vector<Path>& paths);
    void chooseSource();
    void chooseReplacing(bool asCube);
    void resetTaken();
    InputReading reading() const;

    void refresh() override;
    void showReadingRows(const InputSlot& slot);
    void showPreview();
    /// The remark on what accepting would do.
    Result<QString> judge(const InputSlot& slot) const;

    Session& m_session;
    Pane& m_target;
    InputPreparer m_preparer;
    std::optional<LoadPlaceFields> m_place;
    std::vector<Path> m_files;
    std::optional<SliceGrid> m_grid; ///< That `m_cut` offers.
    bool m_followsInput = true;
    bool m_followsFaceName;
    bool m_isClassifying = false;
    LatestJob m_classification{m_session.engine()};

    QComboBox* m_source = nullptr;
    QSpinBox* m_from = nullptr;
    QComboBox* m_layout = nullptr;
    QDoubleSpinBox* m_yaw = named(new QDoubleSpinBox, "yaw", tr("Yaw"));
    QCheckBox* m_mirror = nullptr;
    QCheckBox* m_scale = nullptr;
    QCheckBox* m_cut = nullptr;
    QLabel* m_picture = plainLabel("picture");
    QLabel* m_sizes = plainLabel("sizes");
    QPushButton* m_chooseFiles = nullptr;
    QPushButton* m_openAsNew = nullptr;
};

} // namespace tb::ui
