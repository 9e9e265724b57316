#include "engine/Autosave.h"

#include "base/Checked.h"
#include "engine/EngineParts.h"
#include "recovery/JournalWriter.h"

#include <QUuid>

namespace tb {

using namespace std::chrono_literals;

struct Autosave::Running {
    Path folder;
    JournalPlan plan;
    std::shared_ptr<JournalWriter> writer; ///< Used on the disk's thread only.
    std::optional<JournalHeader> reliesOn; ///< Set while the journal relies on the source's files for unchanged texels.
    bool isReading = false;
    size_t bytesUnderWay = 0;
    int neededStepsUnderWay = 0;

    bool coversArray() const { return plan.coversArray() && neededStepsUnderWay == 0; }
};

Autosave::Autosave(OpenDocument& document)
    : m_document(document), m_key(QUuid::createUuid().toString(QUuid::Id128).toStdString())
{
    m_sourceCheck.setSingleShot(true);
    connect(&m_sourceCheck, &QTimer::timeout, this, &Autosave::checkSource);
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, [this] {
        m_isPaced = false;
        stepIfIdle();
    });
}

Protection Autosave::protection() const
{
    if (!m_document.isModified())
        return {};
    if (m_journal && m_journal->coversArray())
        return {Protection::Protected};
    return {m_failure.empty() ? Protection::NotYet : Protection::Failed, m_failure};
}

void Autosave::announce() const
{
    Q_EMIT m_document.parts().engine.protectionChanged();
}

void Autosave::startAfresh()
{
    retire();
    stepIfIdle();
    announce();
}

void Autosave::checkSource()
{
    if (!m_journal || !m_journal->reliesOn)
        return;
    const auto isUnchanged = std::make_shared<bool>();
    m_document.parts().recovery.post(
        [isUnchanged, header = *m_journal->reliesOn] {
            *isUnchanged = header.source && fingerprintOf(*header.source) == header.fingerprint;
        },
        [this, isUnchanged, guard = QPointer(this), journal = m_journal] {
            if (!guard || journal != m_journal || !journal->reliesOn)
                return;
            if (*isUnchanged)
                m_sourceCheck.start(2s);
            else
                startAfresh();
        });
}

void Autosave::resume(const FoundJournal& journal)
{
    m_key = journal.header.key;
    m_generation = journal.header.generation;
    follow(journal.folder, journal.header, true, std::make_shared<JournalWriter>(journal));
    // An array that came back in another format needs a journal in that one.
    if (!journal.header.tensor && journal.header.array.descriptor.format != m_document.texture().descriptor().format)
        retire();
    stepIfIdle();
    announce();
}

void Autosave::discard()
{
    if (!m_journal && m_retired.empty() && m_failure.empty())
        return;
    retire();
    removeRetired();
    m_failure.clear();
    m_pause.stop();
    announce();
}

void Autosave::retire()
{
    if (const std::shared_ptr<Running> journal = std::exchange(m_journal, nullptr)) {
        m_retired.push_back(journal->folder);
        m_document.parts().recovery.post([writer = journal->writer] { writer->abandon(); });
    }
}

void Autosave::removeRetired()
{
    for (const Path& folder : std::exchange(m_retired, {}))
        m_document.parts().recovery.post([folder] { removeJournal(folder); });
}

void Autosave::noteCommandEnded(const DocumentState& before, const Regions& written, bool wasQuiet)
{
    m_isPaced = wasQuiet;
    if (!m_document.isModified())
        return discard();
    const Texture& now = m_document.texture();
    const std::optional<Regions> pages = changedPageRows(before.texture.tensor, now.tensor);
    // A move to another device gives another array with the same contents, and so does another slice.
    const bool isReplaced = before.version != m_document.version() &&
                            (before.texture.tags != now.tags ||
                             (before.texture.tensor || now.tensor ? !pages : before.texture.array != now.array));
    if (isReplaced)
        retire();
    if (!m_journal)
        begin(!isReplaced && before.version == m_document.sourceVersion());
    if (m_journal && !isReplaced)
        m_journal->plan.noteWritten(pages.value_or(written));
    if (!m_isPaced || !m_pause.isActive())
        step();
    announce();
}

void Autosave::begin(bool startsFromSource)
{
    if (m_isStopped)
        return;
    const Result<Path> run = m_document.parts().recovery.runFolder();
    if (!run)
        return giveUp(run.error());
    JournalHeader header{m_document.name(),
                         {m_document.texture().descriptor(), m_document.texture().tags},
                         m_key,
                         ++m_generation,
                         m_document.storableSource()};
    if (const TensorSlicePtr& slice = m_document.texture().tensor)
        header.tensor = slice->info();
    if (startsFromSource)
        header.fingerprint = m_document.fingerprint();
    const Path folder = *run / fmt::format("{}-{}.journal", m_key, m_generation);
    follow(folder, header, header.fingerprint.has_value(), std::make_shared<JournalWriter>(folder, header));
}

void Autosave::follow(const Path& folder, const JournalHeader& header, bool hasStart,
                      std::shared_ptr<JournalWriter> writer)
{
    m_journal = std::make_shared<Running>(Running{
        folder, {header.tensor ? header.stored() : m_document.texture().descriptor(), hasStart}, std::move(writer)});
    if (header.fingerprint)
        m_journal->reliesOn = header;
    checkSource();
}

void Autosave::stepIfIdle()
{
    if (!m_document.commands().isIdle() || !m_document.isModified() || (m_isPaced && m_pause.isActive()))
        return;
    if (!m_journal)
        begin(false);
    step();
}

void Autosave::step()
{
    // Changes may queue up a little for the disk. The base goes one slab at a time, so that it never delays them.
    const std::shared_ptr<Running> journal = m_journal;
    if (!journal || journal->isReading || !journal->plan.hasWork() ||
        journal->bytesUnderWay > (journal->plan.hasWaitingChanges() ? 256 * kMiB : 0))
        return;
    const bool wasNeeded = !journal->plan.coversArray();
    const JournalStep step = journal->plan.takeStep();
    journal->isReading = true;
    journal->bytesUnderWay += step.bytes;
    journal->neededStepsUnderWay += wasNeeded ? 1 : 0;
    m_pause.start(1s);
    const auto bytes = std::make_shared<HostBuffer>();
    const auto read = [step, bytes, texture = m_document.texture()](Device& device, Progress&) -> Result<void> {
        *bytes = TB_TRY(attempting("read the array", readJournalStep(step, texture, device)));
        return {};
    };
    // An urgent read runs before the next edit, and need not wait for the long job of another array.
    m_document.parts().jobs.postUrgent(m_document.commands().worker(), journal.get(), read,
                                       [=, this, guard = QPointer(this)](const Result<void>& outcome) {
                                           journal->isReading = false;
                                           if (guard && journal == m_journal)
                                               outcome ? write(step, bytes, wasNeeded) : giveUp(outcome.error());
                                       });
}

void Autosave::write(const JournalStep& step, const std::shared_ptr<HostBuffer>& bytes, bool wasNeeded)
{
    const auto hasGivenUpBase = std::make_shared<Result<bool>>();
    m_document.parts().recovery.post(
        [=, writer = m_journal->writer] {
            const HostBuffer held = std::move(*bytes);
            *hasGivenUpBase = writer->write(step, held.bytes()).map([&] { return writer->hasGivenUpBase(); });
        },
        [=, this, guard = QPointer(this), journal = m_journal] {
            if (!guard || journal != m_journal)
                return;
            if (!*hasGivenUpBase)
                return giveUp(hasGivenUpBase->error());
            journal->bytesUnderWay -= step.bytes;
            journal->neededStepsUnderWay -= wasNeeded ? 1 : 0;
            if (**hasGivenUpBase)
                journal->plan.giveUpBase();
            else if (step.endsBase)
                journal->reliesOn.reset();
            if (journal->coversArray()) {
                removeRetired();
                m_failure.clear();
            }
            stepIfIdle();
            announce();
        });
}

void Autosave::giveUp(const Error& error)
{
    retire();
    if (std::exchange(m_failure, error.message()).empty() && !m_document.isOnLostDevice())
        Q_EMIT m_document.parts().engine.protectionFailed(m_document.id(), m_failure);
    m_pause.start(10s);
    announce();
}

} // namespace tb
