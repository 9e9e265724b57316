#include "engine/OpenDocument.h"

#include "base/FileNameText.h"
#include "engine/EngineParts.h"
#include "engine/Origins.h"
#include "import/ImportPlan.h"
#include "measure/Replay.h"

#include <QTimer>

#include <algorithm>

namespace tb {
OpenDocument::OpenDocument(EngineParts& parts, std::string name, Texture texture, Derivation origin,
                           DeviceWorker& worker)
    : m_parts(parts), m_id{++parts.lastArrayId}, m_name(std::move(name)),
      m_commands(*this, std::move(texture), std::move(origin), worker), m_autosave(*this)
{
    parts.jobs.noteHolder(m_id, *m_commands.state().texture.array);
}

OpenDocument::~OpenDocument()
{
    m_parts.jobs.cancelReaders(m_id);
    m_parts.watcher.forget(m_id);
}

bool OpenDocument::isOnLostDevice() const
{
    return m_parts.devices.list().open.at(m_commands.worker().info().id).isLost;
}

std::optional<ArraySource> OpenDocument::storableSource() const
{
    const auto* storable = std::get_if<ArraySource>(m_source.get());
    return storable != nullptr ? std::optional(*storable) : std::nullopt;
}

std::optional<HistoryStart> OpenDocument::historyStart() const
{
    for (size_t position = std::min(m_commands.state().position + 1, m_versions.size()); position-- > 0;) {
        if (const auto loaded = m_loadedFrom.find(m_versions[position]); loaded != m_loadedFrom.end())
            return HistoryStart{loaded->second, position};
    }
    return std::nullopt;
}

ArrayState OpenDocument::state() const
{
    const DocumentState& document = m_commands.state();
    std::optional<size_t> sourcePosition;
    for (size_t position = 0; position < m_versions.size() && !m_sourceDiffers; ++position) {
        if (m_versions[position] == m_sourceVersion && (position <= document.position || !sourcePosition))
            sourcePosition = position;
    }
    return {.id = m_id,
            .key = m_autosave.key(),
            .name = m_name,
            .device = m_commands.worker().info().id,
            .descriptor = texture().descriptor(),
            .tags = texture().tags,
            .tensor = texture().tensor ? std::optional(texture().tensor->info()) : std::nullopt,
            .history = {document.steps, document.position, document.version},
            .source = storableSource(),
            .fingerprint = m_fingerprint,
            .sourcePosition = sourcePosition,
            .start = historyStart(),
            .replacements = m_replacements,
            .writes = m_writes,
            .edits = m_edits,
            .sourceSwitches = m_sourceSwitches,
            .fileChanges = m_fileChanges,
            .reloads = m_reloads,
            .isResliced = m_isResliced,
            .isIdle = m_commands.isIdle(),
            .isBeingEdited = m_commands.isEditing(),
            .isModified = isModified(),
            .filesHaveChanged = m_seenFingerprint != m_fingerprint,
            .isNamedByUser = m_isNamedByUser};
}

void OpenDocument::rename(std::string name)
{
    m_name = std::move(name);
    m_isNamedByUser = true;
}

void OpenDocument::suggestName(std::string name)
{
    if (!m_isNamedByUser)
        m_name = std::move(name);
}

void OpenDocument::publish()
{
    if (!isModified())
        m_autosave.discard();
    Q_EMIT m_parts.engine.arrayChanged(state());
}

void OpenDocument::adoptSource(KeptSource source, std::optional<std::uint64_t> fingerprint, size_t version)
{
    m_source = std::make_shared<KeptSource>(std::move(source));
    ++m_sourceSwitches;
    if (!historyStart())
        m_loadedFrom = {{version, storableSource()}};
    startFromSource(fingerprint, version);
}

void OpenDocument::noteReloaded(std::optional<std::uint64_t> fingerprint, size_t version)
{
    if (m_fingerprint) {
        m_reloads += fingerprint != m_fingerprint ? 1 : 0;
        noteFilesSeen(fingerprint);
    }
    std::erase_if(m_loadedFrom, [this](const auto& each) { return std::ranges::count(m_versions, each.first) == 0; });
    m_loadedFrom[version] = storableSource();
    startFromSource(fingerprint, version);
}

bool OpenDocument::noteFilesSeen(std::optional<std::uint64_t> fingerprint)
{
    const bool isNews = std::exchange(m_seenFingerprint, fingerprint) != fingerprint;
    m_fileChanges += isNews ? 1 : 0;
    return isNews;
}

void OpenDocument::startFromSource(std::optional<std::uint64_t> fingerprint, size_t version)
{
    m_fingerprint = m_seenFingerprint = fingerprint;
    m_sourceDiffers = false;
    m_sourceVersion = m_savedVersion = version;
    m_savedFiles = inputsOf(storableSource());
}

void OpenDocument::watchSource(std::optional<std::uint64_t> known)
{
    m_watchesSource = true;
    m_changeDuringReload.reset();
    m_parts.watcher.watch(m_id, storableSource(), known);
}

void OpenDocument::noteSourceChanged(std::uint64_t fingerprint)
{
    if (noteFilesSeen(fingerprint))
        publish();
    // The user has reloaded sooner than the watcher looked.
    if (fingerprint == m_fingerprint)
        return;
    // That reload may be reading this very change.
    if (m_commands.isReloading()) {
        m_changeDuringReload = fingerprint;
        return;
    }
    const DocumentState& document = m_commands.state();
    if (version() != m_sourceVersion || document.position != document.steps.size() || !m_commands.isIdle()) {
        Q_EMIT m_parts.engine.sourceChanged(m_id);
        return;
    }
    m_commands.add(Reload(), {this, [this](const Result<Notes>& reloaded) {
                                  // The window can ask for leave to end the history.
                                  if (!reloaded && reloaded.error().kind == ErrorKind::HistoryFull)
                                      Q_EMIT m_parts.engine.sourceChanged(m_id);
                                  else if (!reloaded)
                                      Q_EMIT m_parts.engine.reloadFailed(m_id, reloaded.error());
                              }});
}

void OpenDocument::noteBusy()
{
    m_parts.jobs.cancelReaders(m_id);
    publish();
}

void OpenDocument::noteCommandEnded(const DocumentState& before, const Regions& written, bool wasQuiet)
{
    const DocumentState& document = m_commands.state();
    m_versions.resize(document.steps.size() + 1);
    m_versions[document.position] = document.version;
    const auto typeAndShape = [](const Texture& each) {
        return each.tensor ? summary(each.tensor->tensor.info()) : "";
    };
    const bool isReplaced = before.texture.array != texture().array || before.texture.tags != texture().tags ||
                            typeAndShape(before.texture) != typeAndShape(texture());
    m_replacements += isReplaced ? 1 : 0;
    m_edits += before.version != document.version ? 1 : 0;
    m_isResliced = m_isResliced || (before.version == document.version && before.texture.tensor && texture().tensor &&
                                    before.texture.tensor->slicing != texture().tensor->slicing);
    ++m_writes;
    m_parts.jobs.noteHolder(m_id, *texture().array);
    m_autosave.noteCommandEnded(before, written, wasQuiet);
    noteWritesThrough(before.texture.array, written);
    if (m_changeDuringReload) {
        QTimer::singleShot(0, this, [this] {
            if (const auto fingerprint = std::exchange(m_changeDuringReload, std::nullopt))
                noteSourceChanged(*fingerprint);
        });
    }
    publish();
}

void OpenDocument::shareBytesOf(const Array* buffer, size_t offset)
{
    m_shared = {texture().array, buffer, offset};
}

std::pair<const Array*, size_t> OpenDocument::placeOf(const ArrayPtr& array) const
{
    if (m_shared.array.lock() == array)
        return {m_shared.buffer, m_shared.offset};
    return {array.get(), 0};
}

void OpenDocument::noteWritesThrough(const ArrayPtr& array, const Regions& written)
{
    const std::pair own = placeOf(array);
    for (const auto& entry : m_parts.documents) {
        OpenDocument& other = *entry.second;
        const std::pair others = other.placeOf(other.texture().array);
        const auto overlaps = [&](const Region& region) {
            const size_t first = own.second + packedBytes(array->format(), {region.x, 1, 1});
            return first < others.second + arrayBytes(other.texture().descriptor()) &&
                   others.second < first + packedBytes(array->format(), region.size);
        };
        if (&other == this || own.first != others.first || std::ranges::none_of(written, overlaps))
            continue;
        other.m_savedVersion = other.m_sourceVersion = kNoVersion;
        ++other.m_writes;
        other.m_commands.noteForeignWrite();
        other.m_autosave.startAfresh();
        other.publish();
    }
}

void OpenDocument::verify(const ReplyTo<Verification>& reply)
{
    const auto busy = fail(ErrorKind::BadArgument, "{} is being changed. Verify it when that has ended.", m_name);
    if (!m_commands.isIdle())
        return reply(busy);
    const auto found = std::make_shared<Verification>();
    const auto replay = [found, &backends = m_parts.devices.backends()](Document& document, Device& device,
                                                                        Progress& progress) -> Result<void> {
        Notes ignored;
        const auto reference = TB_TRY(openDevice(backends, "cpu", ignored));
        *found = TB_TRY(verifyByReplay(document.texture(), device, document.lineage(), *reference, progress));
        return {};
    };
    m_commands.post("Verifying " + m_name, replay,
                    [=, this, guard = QPointer(this), writes = m_writes](const Result<void>& outcome) {
                        // A buffer that shares its bytes may have had a write under way.
                        if (guard && m_writes != writes)
                            return reply(busy);
                        reply(outcome.map([&] { return *found; }));
                    });
}

} // namespace tb
