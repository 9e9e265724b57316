#include "ui/state/Recovery.h"

#include "sampler/SamplerRules.h"
#include "ui/state/Session.h"
#include "ui/state/StoredLayout.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

Recovery::Recovery(Session& session) : m_session(session)
{
    m_saving.setSingleShot(true);
    connect(&m_saving, &QTimer::timeout, this, &Recovery::saveWorkspace);
    connect(&session, &Session::shownChanged, this, &Recovery::saveSoon);
    connect(&session.comparisons(), &Comparisons::partnersChanged, this, &Recovery::saveSoon);
    connect(&session.arrays(), &ArrayListModel::rowsRemoved, this, &Recovery::saveSoon);
    connect(&session.engine(), &Engine::arrayChanged, this, &Recovery::saveSoon);
    connect(&session.engine(), &Engine::leftoversFound, this, [this](const Leftovers& left) {
        m_left = left;
        m_isReady = true;
        m_session.tell(left.notes);
        Q_EMIT offerChanged();
    });
}

void Recovery::saveSoon()
{
    if (!m_saving.isActive())
        m_saving.start(std::chrono::seconds(1));
}

void Recovery::saveWorkspace()
{
    Workspace workspace;
    for (int row = 0; const OpenArray* array = m_session.arrays().at(row); ++row) {
        const ArrayState& state = array->state();
        workspace.arrays.push_back({state.name, state.key, state.source, m_session.arrays().paneOf(array)->valueView(),
                                    state.tensor ? std::optional(state.tensor->slicing) : std::nullopt});
        if (array == m_session.current())
            workspace.currentKey = state.key;
    }
    storeLayout(m_session, workspace);
    m_session.engine().saveWorkspace(workspace);
}

void Recovery::quit()
{
    m_session.engine().quit();
    saveWorkspace();
}

std::vector<FoundJournal> Recovery::offered() const
{
    std::vector<FoundJournal> journals = m_left.journals;
    std::erase_if(journals, [this](const FoundJournal& each) { return m_takenKeys.contains(each.header.key); });
    return journals;
}

void Recovery::recoverOffered()
{
    for (const FoundJournal& journal : offered())
        reopen(journal.header.name, journal.header.key, journal);
}

void Recovery::discardOffered()
{
    for (const FoundJournal& journal : offered())
        m_session.engine().discard(journal);
    std::erase_if(m_left.journals, [this](const FoundJournal& each) { return !m_takenKeys.contains(each.header.key); });
    Q_EMIT offerChanged();
}

void Recovery::reopen(const std::string& name, const std::string& key, const ArrayOrigin& origin)
{
    if (!m_takenKeys.insert(key).second)
        return;
    const auto adopt = [this, key](OpenArray* array) {
        const auto entry = std::ranges::find(m_left.last.arrays, key, &Workspace::Entry::key);
        if (array != nullptr && array->slice() && entry != m_left.last.arrays.end() && entry->slicing &&
            checkSlicing(array->slice()->tensor, *entry->slicing))
            array->reslice(*entry->slicing, [this, array, key] { restoreView(*array, key); });
        else if (array != nullptr)
            restoreView(*array, key);
        else if (m_takenKeys.erase(key) > 0)
            restoreLayoutAtEnd();
        Q_EMIT offerChanged();
    };
    m_session.open(toQt(name), origin, {.opened = adopt});
    Q_EMIT offerChanged();
}

void Recovery::restoreView(OpenArray& array, const std::string& key)
{
    if (const auto stored = m_left.views.find(key); stored != m_left.views.end())
        m_session.arrays().paneOf(&array)->restoreView(stored->second);
    if (key == m_left.last.currentKey)
        m_lastCurrent = &array;
    if (m_lastCurrent)
        m_session.setCurrent(m_lastCurrent);
    m_reopened[key] = &array;
    restoreLayoutAtEnd();
}

void Recovery::restoreLayoutAtEnd()
{
    if (m_reopened.size() == m_takenKeys.size())
        restoreLayout(m_session, m_left.last, m_reopened);
}

QStringList Recovery::lastSession() const
{
    QStringList names;
    for (const Workspace::Entry& entry : m_left.last.arrays) {
        if (entry.source && !m_takenKeys.contains(entry.key))
            names << toQt(entry.name);
    }
    return names;
}

void Recovery::restoreLastSession()
{
    const std::vector<FoundJournal> journals = offered();
    for (const Workspace::Entry& entry : m_left.last.arrays) {
        const auto journal =
            std::ranges::find(journals, entry.key, [](const FoundJournal& each) { return each.header.key; });
        if (journal != journals.end())
            reopen(journal->header.name, entry.key, *journal);
        else if (entry.source)
            reopen(entry.name, entry.key, *entry.source);
    }
}

} // namespace tb::ui
