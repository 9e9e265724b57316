#include "ui/recovery/Recovery.h"

#include "import/ArraySource.h"
#include "sampler/SamplerRules.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

#include "import/Recipe.h"
namespace tb::ui {

Recovery::Recovery(Session& session, Path root) : m_session(session), m_root(std::move(root)), m_disk(session.jobs())
{
    ArrayListModel& arrays = session.arrays();
    connect(&arrays, &ArrayListModel::rowsInserted, this,
            [this, &arrays](const QModelIndex&, int row) { protect(*arrays.at(row)); });
    connect(&arrays, &ArrayListModel::rowsAboutToBeRemoved, this,
            [this, &arrays](const QModelIndex&, int row) { forget(arrays.at(row)); });
    m_saving.setSingleShot(true);
    connect(&m_saving, &QTimer::timeout, this, &Recovery::saveWorkspace);
    connect(&session, &Session::shownChanged, this, &Recovery::saveSoon);
    m_disk.post(
        this, [runs = m_root] { return findLeftovers(runs); },
        [this](const std::shared_ptr<Leftovers>& left) {
            m_left = left;
            m_isReady = true;
            m_session.tell(left->notes);
            Q_EMIT offerChanged();
        });
}

std::shared_ptr<Recovery::Leftovers> Recovery::findLeftovers(const Path& root)
{
    auto left = std::make_shared<Leftovers>();
    left->folders = RecoveryFolder::claimAbandoned(root);
    std::vector<Path> runs;
    std::ranges::transform(left->folders, std::back_inserter(runs), &RecoveryFolder::path);
    left->journals = findJournals(runs, left->notes);
    const auto hasJournal = [&](const Workspace::Entry& entry) {
        return std::ranges::any_of(left->journals,
                                   [&](const FoundJournal& each) { return each.header.key == entry.key; });
    };

    std::error_code ignored;
    std::ranges::sort(runs, std::greater(),
                      [&](const Path& run) { return last_write_time(run / kWorkspaceName, ignored); });
    for (const Path& run : runs) {
        const Result<Workspace> workspace = readWorkspace(run / kWorkspaceName);
        if (!workspace)
            continue;
        for (const Workspace::Entry& entry : workspace->arrays)
            left->views.try_emplace(entry.key, entry.view);
        if (left->last.arrays.empty())
            left->last = *workspace;
        else if (std::ranges::any_of(workspace->arrays, hasJournal))
            std::ranges::copy(workspace->arrays, std::back_inserter(left->last.arrays));
        else
            remove(run / kWorkspaceName, ignored);
    }
    // The others are left to any window that starts meanwhile.
    std::erase_if(left->folders, [&](const std::unique_ptr<RecoveryFolder>& run) {
        return std::ranges::none_of(left->journals,
                                    [&](const FoundJournal& each) { return each.folder.parent_path() == run->path(); });
    });
    return left;
}

Result<Path> Recovery::runFolder()
{
    if (!m_folder)
        m_folder = TB_TRY(attempting("make a folder for recovery data", RecoveryFolder::create(m_root)));
    return m_folder->path();
}

void Recovery::protect(OpenArray& array)
{
    auto& protector = m_protectors[&array];
    protector = std::make_unique<Protector>(array, m_session.jobs(), m_disk, [this] { return runFolder(); });
    connect(protector.get(), &Protector::changed, this, &Recovery::protectionChanged);
    connect(protector.get(), &Protector::failed, this, [this, &array] {
        if (!m_session.devices().isLost(array.worker().info().id))
            m_session.tell({Severity::Warning, tr("The changes to %1 would not outlast a crash. %2")
                                                   .arg(array.name(), m_protectors.at(&array)->whyFailed())});
    });
    connect(&array, &OpenArray::sourceChanged, this, &Recovery::saveSoon);
}

void Recovery::forget(const OpenArray* array)
{
    m_protectors.at(array)->discard();
    m_protectors.erase(array);
    saveSoon();
    Q_EMIT protectionChanged();
}

const Protector* Recovery::leastProtected() const
{
    const auto worst =
        std::ranges::max_element(m_protectors, {}, [](const auto& each) { return each.second->state(); });
    return worst != m_protectors.end() ? worst->second.get() : nullptr;
}

void Recovery::saveSoon()
{
    if (!m_saving.isActive())
        m_saving.start(std::chrono::seconds(1));
}

/// A failure is not told: it loses no work, and the journals, which go to the same folder, tell of theirs.
void Recovery::saveWorkspace()
{
    Workspace workspace;
    for (int row = 0; const OpenArray* array = m_session.arrays().at(row); ++row) {
        const std::string& key = m_protectors.at(array)->key();
        workspace.arrays.push_back({array->name().toStdString(), key, array->source().origin(), array->view()});
        if (array == m_session.current())
            workspace.currentKey = key;
    }
    if ((workspace.arrays.empty() && !m_folder) || !runFolder())
        return;
    m_disk.post([workspace, path = m_folder->path() / kWorkspaceName] {
        if (std::error_code ignored; workspace.arrays.empty())
            remove(path, ignored);
        else
            static_cast<void>(writeWorkspace(path, workspace));
    });
}

void Recovery::quit()
{
    for (const auto& [array, protector] : m_protectors) {
        if (!m_session.devices().isLost(array->worker().info().id))
            protector->discard();
        // An edit that ends from now on must not begin another journal.
        array->edits().disconnect(protector.get());
    }
    saveWorkspace();
}

std::vector<FoundJournal> Recovery::offered() const
{
    std::vector<FoundJournal> journals = m_left->journals;
    std::erase_if(journals, [this](const FoundJournal& each) { return m_takenKeys.contains(each.header.key); });
    return journals;
}

void Recovery::recoverOffered()
{
    for (const FoundJournal& journal : offered())
        recover(journal);
}

void Recovery::discardOffered()
{
    for (const FoundJournal& journal : offered())
        m_disk.post([folder = journal.folder] { removeJournal(folder); });
    std::erase_if(m_left->journals,
                  [this](const FoundJournal& each) { return !m_takenKeys.contains(each.header.key); });
    Q_EMIT offerChanged();
}

void Recovery::recover(const FoundJournal& journal)
{
    const auto adopt = [this, journal](OpenArray* array) {
        if (array == nullptr) {
            m_takenKeys.erase(journal.header.key);
            Q_EMIT offerChanged();
            return;
        }
        const Recipe none = [](Device&, Progress&) -> Result<LoadedArray> {
            return failWith(ErrorKind::UnreadableFile, tr("The array was recovered, and has no source."));
        };
        array->setSource(array->name(), journal.header.source ? recipeFor(*journal.header.source) : none, kNoVersion);
        m_protectors.at(array)->resume(journal);
        restoreView(*array, journal.header.key);
    };
    m_takenKeys.insert(journal.header.key);
    Q_EMIT offerChanged();
    m_session.openOn(*m_session.devices().current(), toQt(journal.header.name), std::bind_front(replayJournal, journal),
                     {}, inputsOf(journal.header.source), adopt);
}

void Recovery::restoreView(OpenArray& array, const std::string& key)
{
    if (const auto stored = m_left->views.find(key); stored != m_left->views.end()) {
        ViewSettings view = stored->second;
        view.sampling = fittedTo(array.descriptor(), view.sampling);
        // Twice, because a change of level moves the fetch.
        array.setView(view);
        array.setView(view);
    }
    if (key == m_left->last.currentKey)
        m_lastCurrent = &array;
    if (m_lastCurrent)
        m_session.setCurrent(m_lastCurrent);
}

QStringList Recovery::lastSession() const
{
    QStringList names;
    for (const Workspace::Entry& entry : m_left->last.arrays) {
        if (entry.source && !m_takenKeys.contains(entry.key))
            names << toQt(entry.name);
    }
    return names;
}

void Recovery::restoreLastSession()
{
    const std::vector<FoundJournal> journals = offered();
    for (const Workspace::Entry& entry : m_left->last.arrays) {
        const auto journal =
            std::ranges::find(journals, entry.key, [](const FoundJournal& each) { return each.header.key; });
        if (journal != journals.end())
            recover(*journal);
        else if (entry.source && m_takenKeys.insert(entry.key).second)
            m_session.openOn(*m_session.devices().current(), toQt(entry.name), recipeFor(*entry.source), {},
                             inputsOf(entry.source), [this, key = entry.key](OpenArray* array) {
                                 if (array != nullptr)
                                     restoreView(*array, key);
                                 else
                                     m_takenKeys.erase(key);
                                 Q_EMIT offerChanged();
                             });
    }
    Q_EMIT offerChanged();
}

} // namespace tb::ui
