#pragma once

#include "model/MemcpyValidation.h"
#include "ui/limits/CopyFields.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QPushButton>
#include <QScrollArea>

namespace tb::ui {

/// Judges a copy to or from an array as the user types its numbers. It follows the current array until the user has
/// changed a number or described another.
class CopyView : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(CopyView)

public:
    explicit CopyView(Session& session);

    /// The arrays are judged by these. The rules for copies are the same on every GPU.
    void setLimits(const Limits& limits);

private:
    struct EndControls {
        QComboBox* memory = nullptr;
        QLabel* summary = nullptr;
        QWidget* buttons = nullptr;
        QPushButton* describe = nullptr;
        QPushButton* useCurrent = nullptr;
        QLabel* levelName = nullptr;
        QSpinBox* level = nullptr; ///< Or the plane: YUV arrays have no mips.
    };

    QWidget* buildBar();
    QWidget* buildEnd(size_t end);
    QWidget* buildSize();
    void addField(QGridLayout* grid, MemcpyField field, const QString& objectName);

    /// Null where the current resource is no array.
    const Descriptor* currentArray() const;
    void followCurrent();
    /// Changes what is copied. Numbers that were those of the whole level become those of the new one; others stay.
    void changeEnds(const std::function<void(Memcpy&)>& change);
    void setMemory(size_t end, MemcpyMemory memory);
    void setArray(size_t end, const Descriptor& array, size_t level);
    void describeArray(size_t end);
    bool isWholeLevel() const { return m_copy == wholeLevelCopy(m_copy, m_copy.api); }

    void refresh();
    void showEnd(size_t end);
    void showVerdict();

    Session& m_session;
    std::optional<Limits> m_limits;
    Memcpy m_copy; ///< Both ends always hold a legal array, even while one is linear memory.
    std::optional<Memcpy> m_fixed;
    bool m_hasOwnArray = false;
    CopyFields m_fields;
    std::array<EndControls, 2> m_ends;
    QComboBox* m_api = named(new QComboBox, "copyCall", tr("Call"));
    QPushButton* m_fix = named(new QPushButton(tr("Apply the Fix")), "copyFix");
    QLabel* m_verdict = plainLabel("copyVerdict");
    QLabel* m_problems = plainLabel("copyProblems");
    QLabel* m_warnings = plainLabel("copyWarnings");
    QLabel* m_covers = plainLabel("copyCovers");
    QLabel* m_wholeLevel = plainLabel("copyWholeNumbers");
};

} // namespace tb::ui
