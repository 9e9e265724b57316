#pragma once

#include "ui/state/Session.h"
#include "ui/widgets/FormDialog.h"

#include <QCoreApplication>
#include <QLineEdit>

namespace tb::ui {

/// Makes an OpenCL buffer, image or sub-buffer with the flags that a program would give, and explains those that
/// OpenCL would refuse.
class BufferDialog : public FormDialog {
    Q_DECLARE_TR_FUNCTIONS(BufferDialog)

public:
    /// `device` is an OpenCL device.
    BufferDialog(QWidget* parent, Session& session, const DeviceState& device);

    void accept() override;

private:
    enum class Origin : std::uint8_t { Size, Data, DataAsImage, SubBuffer };

    void refresh() override;
    MemoryFlags flags() const;
    /// Fails with what is wrong with the form.
    Result<ArrayOrigin> arrayOrigin() const;

    Session& m_session;
    const DeviceState& m_device;
    ArrayState m_data; ///< The current array, if it is on this device.
    QComboBox* m_origin = named(new QComboBox, "origin");
    QComboBox* m_format = named(new QComboBox, "format");
    QLineEdit* m_offset = named(new QLineEdit("0"), "offset");
    QLineEdit* m_bytes = named(new QLineEdit("4096"), "bytes");
    QComboBox* m_kernelAccess = named(new QComboBox, "kernelAccess");
    QComboBox* m_hostAccess = named(new QComboBox, "hostAccess");
    QComboBox* m_location = named(new QComboBox, "location");
};

} // namespace tb::ui
