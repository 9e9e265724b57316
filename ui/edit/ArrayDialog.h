#pragma once

#include "edits/EditKind.h"
#include "ui/state/Pane.h"
#include "ui/widgets/FormDialog.h"

#include <QCoreApplication>

class QCheckBox;
class QLineEdit;

namespace tb::ui {

/// A small form about one array, put together field by field. It closes if the array is closed or replaced.
class ArrayDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(ArrayDialog)

public:
    /// What accepting the form would do.
    struct Proposal {
        std::function<void()> act;
        QString remark;
    };

    /// The part to start with, where nothing is selected.
    enum class Preferred : std::uint8_t { Array, Image, Tensor };

    ArrayDialog(QWidget* parent, const Pane& pane, const QString& title, const QString& acceptText);

    QLineEdit* addText(const char* name, const QString& label, const QString& text);
    QSpinBox* addCount(const char* name, const QString& label, size_t least, size_t most, size_t value);
    QComboBox* addChoices(const char* name, const QString& label, const QStringList& choices, size_t chosen = 0);
    QCheckBox* addSwitch(const char* name, const QString& text, bool isOn = false);
    QComboBox* addFace(const char* name, const QString& label, size_t face);
    /// For a layer, cube or slice, of which there are `count`. Hidden where there is one.
    QSpinBox* addLayer(size_t count, size_t layer);
    /// Across the whole width, below the fields.
    void addPanel(QWidget* panel) { qobject_cast<QBoxLayout*>(layout())->insertWidget(1, panel); }
    /// A choice among the selection, the chosen image, its level and the whole array, and the whole tensor.
    std::function<EditPart()> addPart(Preferred preferred);
    /// True while the whole tensor is chosen.
    bool coversTensor() const { return m_part != nullptr && m_part->currentIndex() == m_tensorChoice; }
    void setRowVisible(QWidget* field, bool visible) { form()->setRowVisible(field, visible); }

    /// What the edit would do to the array. Fails also where the device would not take the array that it makes.
    Result<EditPreview> preview(const Edit& edit) const;
    /// A proposal to apply the edit. Its remark is `remark`, and then the preview's.
    Result<Proposal> editing(const Edit& edit, const QString& remark = {}) const;
    /// Opens the dialog. `propose` is asked again whenever a field changes.
    void run(std::function<Result<Proposal>()> propose);
    void accept() override;

private:
    template <class Field>
    Field* addField(Field* field, const char* name, const QString& label);
    void refresh() override;

    const Pane& m_pane;
    OpenArray& m_array;
    const QComboBox* m_part = nullptr;
    int m_tensorChoice = -1;
    std::function<Result<Proposal>()> m_propose;
};

inline size_t countOf(const QSpinBox* box)
{
    return static_cast<size_t>(box->value());
}

} // namespace tb::ui
