#pragma once

#include "ui/models/ArrayListModel.h"
#include "ui/models/Devices.h"
#include "ui/models/TransferModel.h"
#include "ui/widgets/Theme.h"

namespace tb::ui {

/// Something to tell the user, with a way out or onward where there is one.
struct Message {
    Severity severity = Severity::Note;
    QString text;
    QString actionText;
    std::function<void()> action;
};

/// The state of one window: devices, open arrays and the transfer log. Widgets show it and hold none of their own.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Backends backends);

    Jobs& jobs() { return m_jobs; }
    Devices& devices() { return m_devices; }
    ArrayListModel& arrays() { return m_arrays; }
    TransferModel& transfers() { return m_transfers; }

    /// Null while nothing is open.
    OpenArray* current() const { return m_current; }
    void setCurrent(OpenArray* array);

    /// Makes an array on the current device and makes it current. `suggestion` is shown with its notes.
    void open(const QString& name, const Recipe& recipe, const Message& suggestion = {});
    void close(OpenArray* array);
    /// Runs a job that changes the array's texels, and shows its notes.
    void edit(OpenArray& array, const QString& title, const std::function<Result<Notes>(Device&, Progress&)>& change);
    /// Reads the array back and says whether it still equals its source.
    void verify(OpenArray& array);

    void tell(const Message& message) { Q_EMIT told(message); }
    void tell(const Notes& notes);

Q_SIGNALS:
    void currentChanged();
    /// The current array is another one, or its view or contents have changed.
    void shownChanged();
    void told(const tb::ui::Message& message);

private:
    // In this order, arrays go before their devices, and the devices' threads end before what they deliver to.
    Jobs m_jobs;
    Devices m_devices;
    TransferModel m_transfers;
    ArrayListModel m_arrays;
    OpenArray* m_current = nullptr;
};

} // namespace tb::ui
