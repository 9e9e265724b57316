#pragma once

#include "import/ImportRequest.h"
#include "measure/Seams.h"
#include "ui/widgets/Controls.h"

class QPushButton;

namespace tb::ui {

/// The six faces of a cube being imported, laid out as a cross. Each can take another source, be turned and flipped.
class FaceSlots : public QWidget {
    Q_OBJECT

public:
    FaceSlots();

    /// Lets each face take one of `files`; they start with `assigned`, which may have gaps, as `placed` arranges it.
    void offerFiles(const std::vector<Path>& files, const std::array<Path, kFaces>& assigned,
                    const FaceChoices& placed);
    /// Lets each face take one of the faces as the input's layout has them.
    void offerCells();
    bool offersFiles() const { return !m_files.empty(); }

    /// The slots stand for the faces of the result, so mirroring X changes what each of them takes.
    void setMirrored(bool mirrored);
    void applyTo(ImportRequest& request) const;
    /// One for each face, or none to clear them.
    void setPictures(const std::vector<QImage>& pictures);

    /// Shows the outcome of a seam check of the faces as they are now, or nothing.
    void setSeams(const std::optional<SeamReport>& seams);

Q_SIGNALS:
    void changed();

private:
    struct Slot {
        QLabel* picture = nullptr;
        QFrame* badSides = nullptr; ///< Over the picture, with a border where a seam shows.
        QComboBox* source = nullptr;
        int chosen = -1;
        texel::Orientation orientation;
    };

    QWidget* buildSlot(size_t face);
    /// The slot of a face as it is before mirroring.
    size_t slotOf(size_t face) const { return m_isMirrored && face < 2 ? 1 - face : face; }
    void listSources();
    void mendSeams();
    void choose(size_t face, int source);

    std::array<Slot, kFaces> m_slots;
    bool m_isMirrored = false;
    std::vector<Path> m_files;
    std::optional<SeamReport> m_seams;
    QLabel* m_seamText;
    QPushButton* m_mend;
};

} // namespace tb::ui
