#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QGridLayout>
#include <QScrollArea>

namespace tb::ui {

/// The current array's descriptor, in our terms and as the device reports it, and its tags.
class DescriptorPanel : public QScrollArea {
    Q_DECLARE_TR_FUNCTIONS(DescriptorPanel)

public:
    DescriptorPanel(Session& session, QAction* changeTags);

    QSize sizeHint() const override { return {300, 300}; }

private:
    void addRow(const QString& caption, QLabel* value);
    /// A row without text is hidden, with its caption.
    void showRow(QLabel* value, const QString& text);
    void refresh();
    void showTags(const Descriptor& descriptor, const Tags& tags);

    Session& m_session;
    QWidget* m_fields = new QWidget;
    QGridLayout* m_grid = new QGridLayout(m_fields);
    QLabel* m_empty = plainLabel("descriptorEmpty");
    QLabel* m_tensor = plainLabel("descriptorTensor");
    QLabel* m_shape = plainLabel("descriptorShape");
    QLabel* m_size = plainLabel("descriptorSize");
    QLabel* m_format = plainLabel("descriptorFormat");
    QLabel* m_mips = plainLabel("descriptorMips");
    QLabel* m_flags = plainLabel("descriptorFlags");
    QLabel* m_pitch = plainLabel("descriptorPitch");
    QLabel* m_content = plainLabel("descriptorContent");
    QLabel* m_color = plainLabel("descriptorColor");
    QLabel* m_alpha = plainLabel("descriptorAlpha");
    QLabel* m_rows = plainLabel("descriptorRows");
    QLabel* m_spacing = plainLabel("descriptorSpacing");
    QLabel* m_windows = plainLabel("descriptorWindows");
    QLabel* m_omitted = plainLabel("descriptorOmitted");
    QLabel* m_memory = plainLabel("descriptorMemory");
    QLabel* m_device = plainLabel("descriptorDevice");
    QLabel* m_remarks = plainLabel("descriptorRemarks");
    QLabel* m_driver = plainLabel("descriptorDriver");
};

} // namespace tb::ui
