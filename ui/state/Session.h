#pragma once

#include "recovery/RecoveryFolder.h"
#include "ui/state/Comparisons.h"
#include "ui/state/PaneLayout.h"
#include "ui/state/Player.h"
#include "ui/state/Profiles.h"
#include "ui/state/Recovery.h"
#include "ui/state/TexelClipboard.h"
#include "ui/state/TransferModel.h"
#include "ui/widgets/Theme.h"

namespace tb::ui {

/// Something to tell the user, with a way out or onward where there is one.
struct Message {
    Severity severity = Severity::Note;
    QString text;
    QString actionText;
    std::function<void()> action;
};

/// How the window opens files with no options: a tensor stays one.
ImportRequest requestToOpen(std::vector<Path> inputs);

enum class Tool : std::uint8_t { Pan, Select, Line, Brush, Eyedropper };

/// What one window knows: the engine's arrays, the panes that show them, and what the user has chosen. Widgets show it,
/// and keep only what no other feature needs.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Backends backends, std::shared_ptr<SpillStore> store = SpillStore::forThisMachine(),
                     Path recoveryRoot = RecoveryFolder::defaultRoot());

    Engine& engine() { return m_engine; }
    ArrayListModel& arrays() { return m_arrays; }
    TransferModel& transfers() { return m_transfers; }
    PaneLayout& panes() { return m_panes; }
    Comparisons& comparisons() { return m_comparisons; }
    TexelClipboard& clipboard() { return m_clipboard; }
    Profiles& profiles() { return m_profiles; }
    Player& player() { return m_player; }
    Recovery& recovery() { return m_recovery; }

    const DeviceList& devices() const { return m_engine.devices(); }
    /// The one that new arrays go to. Null until one has been opened.
    const DeviceState* device() const { return m_device; }
    /// Takes what --device does. The current device stays if this one cannot be opened.
    void selectDevice(const std::string& id);

    Tool tool() const { return m_tool; }
    void setTool(Tool tool);
    /// In texels.
    int brushSize() const { return m_brushSize; }
    void setBrushSize(int size);

    /// The last edit that succeeded on any array, other than a stroke of the brush.
    const std::optional<Edit>& lastEdit() const { return m_lastEdit; }
    void setLastEdit(const Edit& edit);

    /// The active pane, and its array. Both are null while nothing is open, and while loading() is shown.
    Pane* pane() const { return m_pane; }
    OpenArray* current() const { return m_pane != nullptr ? &m_pane->array() : nullptr; }
    void setCurrent(OpenArray* array);
    /// The same at the user's wish. It dismisses the message, which would seem to be about that array.
    void choose(OpenArray* array);

    /// Compares an array with a second one, or without one with its saved file, and has its pane show a wipe.
    void compare(OpenArray& first, OpenArray* second);

    /// The array that is shown while it loads. Meanwhile none is current; making one so ends the showing.
    const std::optional<PartlyLoaded>& loading() const { return m_loading; }

    struct OpenOptions {
        /// Shown with the array's notes, or with the refusal of a file that other options may open.
        Message suggestion;
        std::function<void(OpenArray*)> opened; ///< Gets null if the array could not be made.
        std::string device;                     ///< Empty for the current one.
        bool isUsersFile = true;                ///< Its source is watched, and listed as recent.
        bool isChosen = true;                   ///< Otherwise it becomes current only where no array is.
        bool tellsNotes = true;                 ///< Those of an array that has opened.
    };
    /// Makes an array, and makes it current.
    void open(const QString& name, const ArrayOrigin& origin, const OpenOptions& options);
    void open(const QString& name, const ArrayOrigin& origin) { open(name, origin, {}); }
    /// A message whose button opens the files with the remedy. Where the user has to choose its value, the button
    /// keeps the action of `message`, which opens the import dialog.
    Message withRemedy(Message message, const Remedy& remedy, const QString& name, const ImportRequest& request);
    void close(OpenArray& array);

    /// Runs a job that the status bar shows. `done` gets its reply, and the user its error.
    template <class Request, class Done>
    void run(const JobTarget& target, Request request, const QString& title, QObject* receiver, Done done)
    {
        m_engine.run(target, std::move(request), title.toStdString(), receiver,
                     [this, done](const auto& reply) { reply ? done(*reply) : this->tell(reply.error()); });
    }

    void tell(const Message& message) { Q_EMIT told(message); }
    void tell(const Notes& notes);
    void tell(const Error& error);
    /// That a file was saved, or why it was not.
    void tellOfSaving(const Result<Path>& saved);

Q_SIGNALS:
    /// The list of devices, or the current one.
    void devicesChanged();
    /// The active pane is another one, or its array has another descriptor or device.
    void currentChanged();
    /// The panes are others, or something that one of them shows has changed.
    void shownChanged();
    /// Anything else about the current array has changed, or the tool.
    void stateChanged();
    /// The pin, the selection or another mark over the picture has changed, or the tool. stateChanged() follows.
    void markersChanged();
    void loadingChanged();
    void told(const tb::ui::Message& message);
    /// The history has no room for an edit, which `proceed` applies without one.
    void askedToEditWithoutUndo(const QString& reason, const std::function<void()>& proceed);

private:
    void followLayout();
    void giveComparersToPanes();
    void tellEngineEvents();
    void tellOfFailedReload(ArrayId id, const Error& error);
    void tellOfOpening(const Result<OpenedArray>& opened, const QString& name, const ArrayOrigin& origin,
                       Message message);
    void showLoading(const PartlyLoaded& loading);
    /// If the loading array is still shown, goes back to the one that was current before.
    void endLoading();
    OpenArray* add(const OpenedArray& opened, bool isChosen);

    Engine m_engine;
    const DeviceState* m_device = nullptr;
    TransferModel m_transfers;
    ArrayListModel m_arrays;
    PaneLayout m_panes;
    Pane* m_pane = nullptr; ///< The active one, as last told.
    std::unique_ptr<QObject> m_paneConnections;
    std::optional<PartlyLoaded> m_loading;
    QPointer<OpenArray> m_beforeLoading;
    bool m_hasLeftLoading = false;    ///< The user has turned to another array, and is not called back until the end.
    std::optional<ArrayId> m_awaited; ///< The last message says that this one waits for its file.
    Comparisons m_comparisons;
    TexelClipboard m_clipboard;
    Player m_player;
    Profiles m_profiles;
    Recovery m_recovery;
    std::optional<Edit> m_lastEdit;
    Tool m_tool = Tool::Pan;
    int m_brushSize = 8;
};

} // namespace tb::ui
