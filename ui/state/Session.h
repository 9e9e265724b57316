#pragma once

#include "ui/recovery/Recovery.h"
#include "ui/state/ArrayListModel.h"
#include "ui/state/Comparer.h"
#include "ui/state/Devices.h"
#include "ui/state/Player.h"
#include "ui/state/Profiles.h"
#include "ui/state/TexelClipboard.h"
#include "ui/state/TransferModel.h"
#include "ui/widgets/Theme.h"

#include "import/Recipe.h"
namespace tb::ui {

/// Something to tell the user, with a way out or onward where there is one.
struct Message {
    Severity severity = Severity::Note;
    QString text;
    QString actionText;
    std::function<void()> action;
};

enum class Tool : std::uint8_t { Pan, Select, Brush, Eyedropper };

/// The state of one window: devices, open arrays and the transfer log. Widgets show it and hold none of their own.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Backends backends, std::shared_ptr<SpillStore> store = SpillStore::forThisMachine(),
                     Path recoveryRoot = RecoveryFolder::usualRoot());

    Jobs& jobs() { return m_jobs; }
    Devices& devices() { return m_devices; }
    ArrayListModel& arrays() { return m_arrays; }
    TransferModel& transfers() { return m_transfers; }
    Comparer& comparer() { return m_comparer; }
    TexelClipboard& clipboard() { return m_clipboard; }
    Profiles& profiles() { return m_profiles; }
    Player& player() { return m_player; }
    Recovery& recovery() { return m_recovery; }
    const std::shared_ptr<SpillStore>& store() const { return m_store; }

    Tool tool() const { return m_tool; }
    void setTool(Tool tool);
    /// In texels.
    int brushSize() const { return m_brushSize; }
    void setBrushSize(int size);

    /// Null while nothing is open.
    OpenArray* current() const { return m_current; }
    void setCurrent(OpenArray* array);

    /// Makes an array on the current device and makes it current. `suggestion` is shown with its notes, or with the
    /// refusal of a file that other options may open.
    /// `inputs` are the files or folders that the recipe reads: they are watched, and listed as recent.
    void open(const QString& name, const Recipe& recipe, const Message& suggestion = {},
              const std::vector<Path>& inputs = {});
    /// Gets null if the array could not be made.
    using Opened = std::function<void(OpenArray*)>;
    /// The same on any open device.
    void openOn(DeviceWorker& worker, const QString& name, const Recipe& recipe, const Message& suggestion = {},
                const std::vector<Path>& inputs = {}, const Opened& opened = {});
    /// For work that needs no device, and must not hold up those that have arrays.
    DeviceWorker& background();
    void close(OpenArray& array);
    /// Starts the current device afresh. Its arrays stay open, with their histories.
    void resetDevice();
    /// Makes saved files its source, and one alone its name. `version` is what they give exactly, or kNoVersion.
    void adoptSource(OpenArray& array, const Recipe& source, size_t version);
    /// Makes the array again from its source. If it has a history, this is one more step of it.
    void reload(OpenArray& array);
    /// Marks the bad edges of the chosen cube, and offers to mend them.
    void checkSeams(OpenArray& array);
    /// Reads the array back and says whether it still equals its source.
    void verify(OpenArray& array);

    void tell(const Message& message) { Q_EMIT told(message); }
    void tell(const Notes& notes);

Q_SIGNALS:
    /// The current array is another one, or has another descriptor or device.
    void currentChanged();
    /// The current array is another one, or its view or contents have changed.
    void shownChanged();
    /// Anything else about the current array has changed, or the tool.
    void stateChanged();
    void told(const tb::ui::Message& message);
    /// The history has no room for an edit, which `proceed` applies without one.
    void askedToEditForGood(const QString& reason, const std::function<void()>& proceed);

private:
    void follow(OpenArray* array);
    void watchSource(OpenArray* array, const std::vector<Path>& inputs);

    // In this order, arrays go before their devices, and the devices' threads end before what they deliver to.
    Jobs m_jobs;
    Devices m_devices;
    std::unique_ptr<DeviceWorker> m_background;
    TransferModel m_transfers;
    ArrayListModel m_arrays;
    OpenArray* m_current = nullptr;
    std::shared_ptr<SpillStore> m_store;
    Comparer m_comparer;
    TexelClipboard m_clipboard;
    Player m_player;
    Profiles m_profiles;
    Recovery m_recovery;
    Tool m_tool = Tool::Pan;
    int m_brushSize = 8;
};

} // namespace tb::ui
