#pragma once

#include "io/InputFile.h"
#include "ui/dialogs/FormDialog.h"
#include "ui/models/Session.h"

class QCheckBox;
class QLineEdit;

namespace tb::ui {

/// Fills the array, or a part of it, with one value.
class FillDialog : public FormDialog {
    Q_OBJECT

public:
    FillDialog(QWidget* parent, Session& session, OpenArray& array);

    void accept() override;

private:
    void refresh() override;

    Session& m_session;
    OpenArray& m_array;
    QLineEdit* m_value;
    QComboBox* m_part = named(new QComboBox, "part");
};

/// Replaces one face, layer or slice of the shown mip level with the picture in a file.
class LoadImageDialog : public FormDialog {
    Q_OBJECT

public:
    LoadImageDialog(QWidget* parent, Session& session, OpenArray& array, Path path);

    void accept() override;

private:
    size_t image() const;
    void refresh() override;

    Session& m_session;
    OpenArray& m_array;
    Path m_path;
    QSpinBox* m_layer = countBox("layer", tr("Layer"), 0, 0);
    QComboBox* m_face = named(new QComboBox, "face");
    QCheckBox* m_scale;
};

} // namespace tb::ui
