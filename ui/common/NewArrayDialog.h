#pragma once

#include "ui/common/NewArrayVerdict.h"
#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QCoreApplication>

class QCheckBox;
class QGroupBox;

namespace tb::ui {

/// Defines a descriptor, which is judged against the current device as the user types. It starts from the array that it
/// made last.
class NewArrayDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(NewArrayDialog)

public:
    /// A device must be ready.
    NewArrayDialog(QWidget* parent, Session& session);

    /// Starts from `descriptor`, and hands the chosen one to `chosen` instead of making the array.
    void askOnlyFor(const Descriptor& descriptor, const QString& acceptText,
                    std::function<void(const Descriptor&)> chosen);
    /// For an array that is only talked about: a legal one is accepted even where it cannot be made here.
    void acceptAnyLegal();
    void accept() override;

private:
    void buildForm();
    void refresh() override;
    void adoptFormatRow();
    void adoptShape();
    /// Judges at once by the last known free memory, and again when the device has told its padding.
    void judge(const Descriptor& asked, Shape shape);
    void showVerdict(const Descriptor& asked, Shape shape, const CreationVerdict& here);
    Room roomOfDevice() const;
    Descriptor descriptor() const;
    void setDescriptor(const Descriptor& descriptor);

    Session& m_session;
    const Limits& m_limits;
    QComboBox* m_shape = named(new QComboBox, "shape");
    std::optional<Format> m_formatForArrays; ///< While a shape in linear memory has replaced it.
    int m_freeChannels = 4;                  ///< Comes back after a format that dictates its channels.
    bool m_surfaceWaits = false;             ///< Surface comes back after a block format, which cannot have it.
    QSpinBox* m_width = countBox("width", tr("Width"), 0, 512);
    QSpinBox* m_height = countBox("height", tr("Height"), 0, 512);
    QSpinBox* m_depth = countBox("depth", tr("Depth"), 0, 64);
    QSpinBox* m_layers = countBox("layers", tr("Layers"), 0, 4);
    QLabel* m_layersCaption = new QLabel;
    QComboBox* m_format = named(new QComboBox, "format");
    QSpinBox* m_channels = countBox("channels", tr("Channels"), 1, 4);
    QSpinBox* m_mips = countBox("mips", tr("Mip levels"), 0, 0);
    QSpinBox* m_pitch = countBox("pitch", tr("Pitch in bytes"), 0, 0);
    QWidget* m_mipsRow = nullptr;
    QGroupBox* m_side = nullptr;
    std::function<void(const Descriptor&)> m_chosen;
    bool m_acceptsAnyLegal = false;
    QComboBox* m_judge = named(new QComboBox, "judge");
    QComboBox* m_color = named(new QComboBox, "color");
    std::map<Flags, QCheckBox*> m_flags;
    QLabel* m_driver = plainLabel("driver");
    QLabel* m_memory = plainLabel("memory");
    QPushButton* m_fix = nullptr;
    QPushButton* m_reshape = nullptr;
    std::optional<std::pair<Descriptor, Shape>> m_judged;
    CreationVerdict m_here; ///< The device's verdict on m_judged.
    NewArrayVerdict m_verdict;
};

} // namespace tb::ui
