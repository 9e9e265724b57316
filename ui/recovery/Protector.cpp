#include "ui/recovery/Protector.h"

#include "import/ArraySource.h"
#include "ui/widgets/QtText.h"

#include <QUuid>

namespace tb::ui {

using namespace std::chrono_literals;

struct Protector::Running {
    Path folder;
    JournalPlan plan;
    std::shared_ptr<JournalWriter> writer; ///< Used on the disk's thread only.
    std::optional<JournalHeader> standIn;  ///< Set while the source stands in for the base.
    bool isReading = false;
    size_t bytesUnderWay = 0;
    int neededStepsUnderWay = 0;

    bool coversArray() const { return plan.coversArray() && neededStepsUnderWay == 0; }
};

Protector::Protector(OpenArray& array, Jobs& jobs, DiskQueue& disk, std::function<Result<Path>()> runFolder)
    : m_array(array), m_jobs(jobs), m_disk(disk), m_runFolder(std::move(runFolder)),
      m_key(QUuid::createUuid().toString(QUuid::Id128).toStdString())
{
    m_sourceCheck.setSingleShot(true);
    connect(&m_sourceCheck, &QTimer::timeout, this, &Protector::checkSource);
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &Protector::stepIfIdle);
    connect(&array.edits(), &EditQueue::ended, this, &Protector::adoptEdit);
    connect(&array, &OpenArray::changedFromOutside, this, &Protector::startAfresh);
    connect(&array, &OpenArray::summaryChanged, this, [this] {
        if (!m_array.isModified())
            discard();
    });
}

Protector::State Protector::state() const
{
    if (!m_array.isModified())
        return State::NothingUnsaved;
    if (m_journal && m_journal->coversArray())
        return State::Protected;
    return m_failure.isEmpty() ? State::NotYet : State::Failed;
}

void Protector::startAfresh()
{
    retire();
    stepIfIdle();
    Q_EMIT changed();
}

void Protector::checkSource()
{
    if (!m_journal || !m_journal->standIn)
        return;
    m_disk.post(
        this,
        [header = *m_journal->standIn] { return header.source && fingerprintOf(*header.source) == header.fingerprint; },
        [this, journal = m_journal](bool isUnchanged) {
            if (journal != m_journal || !journal->standIn)
                return;
            if (isUnchanged)
                m_sourceCheck.start(2s);
            else
                startAfresh();
        });
}

void Protector::resume(const FoundJournal& journal)
{
    m_key = journal.header.key;
    m_generation = journal.header.generation;
    follow(journal.folder, journal.header, true, std::make_shared<JournalWriter>(journal));
    stepIfIdle();
    Q_EMIT changed();
}

void Protector::discard()
{
    if (!m_journal && m_retired.empty() && m_failure.isEmpty())
        return;
    retire();
    removeRetired();
    m_failure.clear();
    m_pause.stop();
    Q_EMIT changed();
}

void Protector::retire()
{
    if (const std::shared_ptr<Running> journal = std::exchange(m_journal, nullptr)) {
        m_retired.push_back(journal->folder);
        m_disk.post([writer = journal->writer] { writer->abandon(); });
    }
}

void Protector::removeRetired()
{
    for (const Path& folder : std::exchange(m_retired, {}))
        m_disk.post([folder] { removeJournal(folder); });
}

void Protector::adoptEdit(const DocumentState& before, const Regions& written)
{
    if (!m_array.isModified())
        return discard();
    // A move to another device gives another array with the same contents.
    const bool isReplaced =
        before.texture.array != m_array.texture().array && before.version != m_array.edits().state().version;
    if (isReplaced)
        retire();
    if (!m_journal)
        begin(!isReplaced && before.version == m_array.sourceVersion());
    if (m_journal && !isReplaced)
        m_journal->plan.noteWritten(written);
    if (!m_array.isStroking() || !m_pause.isActive())
        step();
    Q_EMIT changed();
}

void Protector::begin(bool startsFromSource)
{
    const Result<Path> run = m_runFolder();
    if (!run)
        return giveUp(run.error());
    JournalHeader header{m_array.name().toStdString(),
                         {m_array.descriptor(), m_array.texture().tags},
                         m_key,
                         ++m_generation,
                         m_array.source().origin()};
    if (startsFromSource)
        header.fingerprint = m_array.source().fingerprint;
    const Path folder = *run / fmt::format("{}-{}.journal", m_key, m_generation);
    follow(folder, header, header.fingerprint.has_value(), std::make_shared<JournalWriter>(folder, header));
}

void Protector::follow(const Path& folder, const JournalHeader& header, bool hasStart,
                       std::shared_ptr<JournalWriter> writer)
{
    m_journal = std::make_shared<Running>(Running{folder, {m_array.descriptor(), hasStart}, std::move(writer)});
    if (header.fingerprint)
        m_journal->standIn = header;
    checkSource();
}

void Protector::stepIfIdle()
{
    if (!m_array.edits().isIdle() || !m_array.isModified() || (m_array.isStroking() && m_pause.isActive()))
        return;
    if (!m_journal)
        begin(false);
    step();
}

void Protector::step()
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
    // A request runs before the next edit, and need not wait for the long job of another array.
    m_jobs.request(
        m_array.worker(), journal.get(), this,
        [step, array = m_array.texture().array](Device& device) {
            return attempting("read the array", readJournalStep(step, *array, device)).map([](HostBuffer bytes) {
                return std::make_shared<HostBuffer>(std::move(bytes));
            });
        },
        [=, this](const Result<std::shared_ptr<HostBuffer>>& bytes) {
            journal->isReading = false;
            if (journal == m_journal)
                bytes ? write(step, *bytes, wasNeeded) : giveUp(bytes.error());
        });
}

void Protector::write(const JournalStep& step, const std::shared_ptr<HostBuffer>& bytes, bool wasNeeded)
{
    m_disk.post(
        this,
        [step, bytes, writer = m_journal->writer] {
            const HostBuffer held = std::move(*bytes);
            return writer->write(step, held.bytes()).map([&] { return writer->hasGivenUpBase(); });
        },
        [=, this, journal = m_journal](const Result<bool>& hasGivenUpBase) {
            if (journal != m_journal)
                return;
            if (!hasGivenUpBase)
                return giveUp(hasGivenUpBase.error());
            journal->bytesUnderWay -= step.bytes;
            journal->neededStepsUnderWay -= wasNeeded ? 1 : 0;
            if (*hasGivenUpBase)
                journal->plan.giveUpBase();
            else if (step.endsBase)
                journal->standIn.reset();
            if (journal->coversArray()) {
                removeRetired();
                m_failure.clear();
            }
            stepIfIdle();
            Q_EMIT changed();
        });
}

void Protector::giveUp(const Error& error)
{
    retire();
    if (std::exchange(m_failure, toQt(error.message())).isEmpty())
        Q_EMIT failed();
    m_pause.start(10s);
    Q_EMIT changed();
}

} // namespace tb::ui
