#include "ui/state/Session.h"

#include "import/Remedies.h"
#include "ui/state/RecentInputs.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

ImportRequest requestToOpen(std::vector<Path> inputs)
{
    ImportRequest request{std::move(inputs)};
    request.keepsTensor = true;
    return request;
}

Session::Session(Backends backends, std::shared_ptr<SpillStore> store, Path recoveryRoot)
    : m_engine(std::move(backends), store, std::move(recoveryRoot)), m_arrays(m_engine), m_panes(m_arrays),
      m_comparisons(*this), m_clipboard(*this, std::move(store)), m_player(*this), m_recovery(*this)
{
    connect(this, &Session::shownChanged, this, &Session::stateChanged);
    connect(this, &Session::markersChanged, this, &Session::stateChanged);
    connect(&m_panes, &PaneLayout::changed, this, &Session::followLayout);
    connect(&m_comparisons, &Comparisons::partnersChanged, this, &Session::giveComparersToPanes);
    connect(&m_comparisons, &Comparisons::changed, this, &Session::stateChanged);
    connect(&m_player, &Player::changed, this, &Session::stateChanged);
    connect(&m_engine, &Engine::devicesChanged, this, &Session::devicesChanged);
    m_transfers.follow(m_engine, m_arrays);
    connect(&m_engine, &Engine::arrayChanged, this, [this](const ArrayState& state) {
        OpenArray* array = m_arrays.find(state.id);
        if (array != nullptr && m_awaited == state.id && array->state().reloads != state.reloads)
            tell(Message());
        if (array != nullptr)
            array->adopt(state);
    });
    connect(&m_engine, &Engine::reported, this, [this](const std::any& report) {
        if (const auto* loading = std::any_cast<PartlyLoaded>(&report))
            showLoading(*loading);
    });
    tellEngineEvents();
}

void Session::tellEngineEvents()
{
    connect(&m_engine, &Engine::noted, this, qOverload<const Notes&>(&Session::tell));
    connect(&m_engine, &Engine::reloadFailed, this, &Session::tellOfFailedReload);
    connect(this, &Session::told, this, [this] { m_awaited.reset(); });
    connect(&m_engine, &Engine::deviceLost, this, [this](const std::string& id, const std::string& cause) {
        tell({Severity::Error, tr("%1 has lost its context, and with it its arrays. %2 Start Texelbench again to get "
                                  "back the changes that were protected.")
                                   .arg(toQt(id), toQt(cause))});
    });
    connect(&m_engine, &Engine::protectionFailed, this, [this](ArrayId id, const std::string& cause) {
        if (const OpenArray* array = m_arrays.find(id))
            tell({Severity::Warning,
                  tr("The changes to %1 would not outlast a crash. %2").arg(array->name(), toQt(cause))});
    });
    connect(&m_engine, &Engine::sourceChanged, this, [this](ArrayId id) {
        tell({Severity::Note, tr("%1 has changed on the disk. Your edits are kept.").arg(m_arrays.find(id)->name()),
              tr("Reload"), [this, id] {
                  if (OpenArray* array = m_arrays.find(id))
                      array->send(Reload());
              }});
    });
}

void Session::tellOfFailedReload(ArrayId id, const Error& error)
{
    const OpenArray* array = m_arrays.find(id);
    if (array == nullptr || (error.kind != ErrorKind::DamagedFile && !isUnrecognized(error)))
        return tell(error);
    tell({Severity::Warning, tr("Waiting for the rest of %1, which seems half written. The array stays as it was. %2")
                                 .arg(array->name(), toQt(error.cause))});
    m_awaited = id;
}

void Session::selectDevice(const std::string& id)
{
    m_engine.openDevice(id, {this, [this](const Result<const DeviceState*>& opened) {
                                 if (!opened)
                                     tell(opened.error());
                                 m_device = opened.value_or(m_device);
                                 m_engine.refreshMemory();
                                 Q_EMIT devicesChanged();
                             }});
}

void Session::setCurrent(OpenArray* array)
{
    if (m_arrays.rowOf(array) >= 0)
        m_panes.bringUp(*array);
    else
        m_panes.clear();
}

void Session::followLayout()
{
    const bool isOther = std::exchange(m_pane, m_panes.active()) != m_panes.active();
    m_paneConnections = std::make_unique<QObject>();
    if (m_pane != nullptr && std::exchange(m_loading, std::nullopt)) {
        m_hasLeftLoading = true;
        Q_EMIT loadingChanged();
    }
    if (isOther)
        Q_EMIT currentChanged();
    giveComparersToPanes();
    for (const Pane* pane : m_panes.all()) {
        connect(pane, &Pane::shownChanged, m_paneConnections.get(), [this] { Q_EMIT shownChanged(); });
        connect(pane, &Pane::markersChanged, m_paneConnections.get(), [this] { Q_EMIT markersChanged(); });
    }
    Q_EMIT shownChanged();
}

void Session::giveComparersToPanes()
{
    for (Pane* pane : m_panes.all())
        pane->setComparer(m_comparisons.of(&pane->array()));
    for (Pane* pane : m_panes.all()) {
        if (pane->comparer() == nullptr && m_comparisons.reference() == nullptr)
            pane->dropChoice();
    }
}

void Session::compare(OpenArray& first, OpenArray* second)
{
    if (second != nullptr)
        m_comparisons.start(first, *second);
    else
        m_comparisons.startWithSaved(first);
    if (Pane& pane = *m_arrays.paneOf(&first); pane.chosen() == PaneShows::Values)
        pane.show(PaneShows::Wipe);
}

void Session::choose(OpenArray* array)
{
    if (array != current())
        tell(Message());
    setCurrent(array);
}

void Session::showLoading(const PartlyLoaded& loading)
{
    // Several panes stay on the canvas.
    if (m_hasLeftLoading || m_panes.all().size() > 1)
        return;
    if (!std::exchange(m_loading, loading))
        m_beforeLoading = current();
    setCurrent(nullptr);
    Q_EMIT loadingChanged();
}

void Session::endLoading()
{
    if (std::exchange(m_loading, std::nullopt)) {
        setCurrent(m_beforeLoading ? m_beforeLoading.data() : m_arrays.at(0));
        Q_EMIT loadingChanged();
    }
    m_hasLeftLoading = false;
}

void Session::open(const QString& name, const ArrayOrigin& origin, const OpenOptions& options)
{
    if (m_device == nullptr)
        return tell({Severity::Error, tr("No device is ready. Choose one in the Device menu.")});
    const auto adopt = [=, this](const Result<OpenedArray>& opened) {
        OpenArray* array = opened ? add(*opened, options.isChosen) : nullptr;
        endLoading();
        if (const std::vector<Path> inputs = opened ? inputsOf(opened->state.source) : std::vector<Path>();
            options.isUsersFile && !inputs.empty())
            addRecentInputs(inputs);
        if (!opened || options.tellsNotes)
            tellOfOpening(opened, name, origin, options.suggestion);
        if (options.opened)
            options.opened(array);
    };
    // A title would dismiss the message, and what a program shows comes without the user's doing.
    const QString title = std::holds_alternative<ShownPtr>(origin) ? QString() : tr("Opening %1").arg(name);
    m_engine.open({name.toStdString(), origin, options.device.empty() ? m_device->info.id : options.device,
                   options.isUsersFile, title.toStdString()},
                  {this, adopt});
}

void Session::tellOfOpening(const Result<OpenedArray>& opened, const QString& name, const ArrayOrigin& origin,
                            Message message)
{
    Remedy remedy;
    if (opened) {
        Notes notes = opened->notes;
        // The axis bar shows the guess.
        std::erase_if(notes,
                      [&](const Note& note) { return opened->state.tensor && note.remedy.setting == Setting::Axes; });
        message.text = (toQt(notesText(notes)) + ' ' + message.text).trimmed();
        for (const Note& note : notes)
            remedy = remedy.empty() ? note.remedy : remedy;
    } else if (isImportRemedy(opened.error().remedy) || opened.error().kind == ErrorKind::UnsupportedFile) {
        message.severity = Severity::Error;
        message.text = toQt(opened.error().message());
        remedy = opened.error().remedy;
    } else {
        return tell(opened.error());
    }
    const auto* source = std::get_if<ArraySource>(&origin);
    if (const auto* request = source != nullptr ? std::get_if<ImportRequest>(source) : nullptr)
        message = withRemedy(message, remedy, name, *request);
    if (!message.text.isEmpty())
        tell(message);
}

Message Session::withRemedy(Message message, const Remedy& remedy, const QString& name, const ImportRequest& request)
{
    if (const std::optional<ImportRequest> mended = applyRemedy(request, remedy))
        message.action = [this, name, source = *mended] { open(name, source); };
    if (message.action && isImportRemedy(remedy))
        message.actionText = toQt(remedyLabel(remedy));
    return message;
}

OpenArray* Session::add(const OpenedArray& opened, bool isChosen)
{
    OpenArray* array = &m_arrays.add(*this, opened).array();
    connect(array, &OpenArray::redefined, this, [this, array] {
        if (array == current())
            Q_EMIT currentChanged();
    });
    connect(array, &OpenArray::summaryChanged, this, [this, array] {
        if (m_panes.shows(array))
            Q_EMIT stateChanged();
    });
    if (isChosen || current() == nullptr)
        setCurrent(array);
    return array;
}

void Session::close(OpenArray& array)
{
    const int row = m_arrays.rowOf(&array);
    if (&array == current())
        tell(Message());
    m_panes.forget(array, m_arrays.at(row + 1 < m_arrays.rowCount() ? row + 1 : row - 1));
    const ArrayId id = array.id();
    m_arrays.remove(array, [&] { m_comparisons.forget(array); });
    m_engine.close(id);
}

void Session::setLastEdit(const Edit& edit)
{
    m_lastEdit = edit;
    Q_EMIT stateChanged();
}

void Session::setTool(Tool tool)
{
    m_tool = tool;
    Q_EMIT markersChanged();
}

void Session::setBrushSize(int size)
{
    m_brushSize = size;
    Q_EMIT markersChanged();
}

void Session::tell(const Notes& notes)
{
    if (!notes.empty())
        tell({Severity::Note, toQt(notesText(notes))});
}

void Session::tellOfSaving(const Result<Path>& saved)
{
    if (saved)
        tell({Severity::Success, tr("Saved %1.").arg(fromPath(*saved))});
    else
        tell(saved.error());
}

void Session::tell(const Error& error)
{
    if (error.kind == ErrorKind::Cancelled)
        tell({Severity::Note, tr("Cancelled. Nothing was changed.")});
    else
        tell({Severity::Error, toQt(error.message())});
}

} // namespace tb::ui
