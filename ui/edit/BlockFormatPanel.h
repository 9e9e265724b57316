#pragma once

#include "edits/Redefine.h"
#include "ui/edit/CompressionTrials.h"

#include <QCoreApplication>
#include <QWidget>

class QLabel;

namespace tb::ui {

class Grid;

/// A table of the block formats that suit an array, with their size and PSNR, beside a picture of the chosen one's
/// error. Its size never changes.
class BlockFormatPanel : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(BlockFormatPanel)

public:
    /// What an edit would make of the array, or why it cannot.
    using Previewer = std::function<Result<EditPreview>(const Edit&)>;

    /// `choose` gets the format of a row that the user picks.
    BlockFormatPanel(const Pane& pane, Previewer preview, std::function<void(Format)> choose);

    /// Shows what `wanted` would give with each format. Nothing is measured unless it ends in a block format itself.
    void showFor(const Redefinition& wanted);

private:
    struct Candidate {
        Format format;
        Result<size_t> bytes;
    };

    void setUpTable(bool hasAlpha);
    void showAnswers();
    void showRow(int row, const Candidate& candidate);
    void showErrors();
    QString remark();

    Descriptor m_descriptor;
    std::vector<Format> m_suited;
    Previewer m_preview;
    CompressionTrials m_trials;
    Grid* m_table;
    QLabel* m_remark;
    QLabel* m_picture;
    QLabel* m_caption;

    std::optional<Format> m_chosen; ///< Empty unless it is a block format.
    std::optional<Format> m_extra;  ///< The last that was chosen and is not among the suited. It has the last row.
    std::vector<Candidate> m_candidates;
    bool m_isMeasuring = false;
    bool m_remakesImages = false;
    double m_gain = 0; ///< 0 until the first picture.
};

} // namespace tb::ui
