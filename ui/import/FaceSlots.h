#pragma once

#include "engine/jobs/CubeImportJobs.h"
#include "ui/import/CubeAssignment.h"
#include "ui/widgets/Controls.h"

class QPushButton;

namespace tb::ui {

/// The cubes being imported, one at a time, laid out as a cross. Each face can take another source, be turned and
/// flipped.
class FaceSlots : public QWidget {
    Q_OBJECT

public:
    FaceSlots();

    /// Makes one cube whose faces each take one of `files`; they start with `assigned`, which may have gaps, as
    /// `placed` arranges it.
    void offerFiles(const std::vector<Path>& files, const std::array<Path, kFaces>& assigned,
                    const FaceChoices& placed);
    /// Lets each face take one of the faces of its cube as they were found in these files. What the user has chosen
    /// stays with a cube whose files are the same as before. Returns true if anything is new.
    bool offerCubes(const std::vector<std::array<Path, kFaces>>& found);
    bool offersFiles() const { return m_cubes.front().isOfFiles(); }
    bool offersCubes() const { return !m_found.empty(); }

    void setMirrored(bool mirrored);
    void applyTo(ImportRequest& request) const;

    /// The pictures and seams of each cube as it is now, or none to clear them.
    void setPreviews(std::vector<CubePreview> previews);
    /// The pictures stay until there are new ones.
    void forgetSeams();

Q_SIGNALS:
    void changed();

private:
    struct Slot {
        QLabel* picture = nullptr;
        QFrame* badSides = nullptr; ///< Over the picture, with a border where a seam shows.
        QComboBox* source = nullptr;
    };

    QWidget* buildSlot(size_t face);
    QWidget* buildCubeControls();
    size_t shownCube() const { return static_cast<size_t>(std::max(m_cubeChooser->currentIndex(), 0)); }
    /// Null while the seams are not known.
    const SeamReport* seamsOf(size_t cube) const;
    void listCubes();
    void showCube();
    void showSeams();
    void choose(size_t face, int source);
    void mendSeams(size_t firstCube, size_t endCube);
    void noteChange();

    std::array<Slot, kFaces> m_slots;
    std::vector<std::array<Path, kFaces>> m_found;
    std::vector<CubeAssignment> m_cubes; ///< At least one.
    std::vector<CubePreview> m_previews;
    bool m_knowsSeams = false;
    bool m_isMirrored = false;
    bool m_hasUserActed = false; ///< Until then, the first cube that needs attention is shown.
    QComboBox* m_cubeChooser;
    QLabel* m_seamText;
    QPushButton* m_mend;
    QPushButton* m_mendAll;
};

} // namespace tb::ui
