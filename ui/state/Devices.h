#pragma once

#include "device/Backend.h"
#include "ui/state/Jobs.h"

namespace tb::ui {

/// The machine's devices, and the one that new arrays go to. Devices are opened in the background on first use and
/// stay open, with their arrays, when another is chosen.
class Devices : public QObject {
    Q_OBJECT

public:
    Devices(Backends backends, Jobs& jobs);
    ~Devices() override;

    /// Takes what --device does. The current device stays if this one cannot be opened.
    void select(const std::string& id);

    using Ready = std::function<void(const Result<DeviceWorker*>&)>;
    /// Calls `ready`, at once or later, unless `receiver` is gone by then. The current device stays.
    void open(const std::string& id, QObject* receiver, const Ready& ready);

    /// Null until a device has been opened.
    DeviceWorker* current() const { return m_current; }
    bool hasPeerAccess(const std::string& id, const std::string& peer) const
    {
        return m_workers.contains(id) && m_workers.at(id)->hasPeerAccess(peer);
    }
    /// Opens the device if need be. changed() follows.
    void setPeerAccess(const std::string& id, const std::string& peer, bool enabled);
    bool isOpening() const { return m_opening; }
    const std::vector<DeviceInfo>& available() const { return m_available; }
    /// For each back end without a device, its name and the reason.
    const std::vector<std::pair<std::string, std::string>>& missing() const { return m_missing; }
    const Backends& backends() const { return m_backends; }

    std::optional<MemoryUse> memory() const { return m_memory; }
    void refreshMemory();
    /// True if its arrays cannot be read: its context has ended, or they did not come back from a reset.
    bool isLost(const std::string& id) const { return m_lost.contains(id); }

Q_SIGNALS:
    void changed();
    void memoryChanged();
    void lost(const QString& deviceId, const QString& cause);
    void noted(const tb::Notes& notes);
    void transferred(const QString& deviceId, const tb::TransferRecord& transfer);

private:
    struct Opened;
    Result<DeviceWorker*> adopt(Opened& opened);
    void askForMemory(DeviceWorker& worker);

    Backends m_backends;
    Jobs& m_jobs;
    std::vector<DeviceInfo> m_available;
    std::vector<std::pair<std::string, std::string>> m_missing;
    std::map<std::string, std::unique_ptr<DeviceWorker>> m_workers;
    std::set<std::string> m_lost;
    bool m_repeatsLoss = false;
    DeviceWorker* m_current = nullptr;
    std::optional<MemoryUse> m_memory;
    bool m_opening = false;
    std::jthread m_opener;
};

} // namespace tb::ui
