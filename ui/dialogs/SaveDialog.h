#pragma once

#include "ui/dialogs/FormDialog.h"
#include "ui/models/Session.h"
#include "workflows/ExportPlan.h"

class QCheckBox;
class QLineEdit;

namespace tb::ui {

/// Chooses the file and the part of an array to save, and says beforehand what the file will not keep.
class SaveDialog : public FormDialog {
    Q_OBJECT

public:
    SaveDialog(QWidget* parent, Session& session, OpenArray& array);

    void accept() override;

private:
    enum class Part : std::uint8_t { Whole, Level, Layer, Image, Series };

    void listParts();
    ExportRequest request() const;
    void refresh() override;
    void save(const ExportPlan& plan);

    Session& m_session;
    OpenArray& m_array;
    QLineEdit* m_path;
    QComboBox* m_kind = named(new QComboBox, "kind");
    QComboBox* m_part = named(new QComboBox, "part");
    QComboBox* m_layout = named(new QComboBox, "layout");
    QCheckBox* m_keepValues;
};

} // namespace tb::ui
