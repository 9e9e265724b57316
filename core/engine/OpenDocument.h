#pragma once

#include "engine/Autosave.h"
#include "engine/CommandQueue.h"

namespace tb {

/// A version that no array ever has.
constexpr size_t kNoVersion = SIZE_MAX;

/// An open array: its commands, its source, where it is saved, and its journal.
class OpenDocument : public QObject {
public:
    /// Takes the next id.
    OpenDocument(EngineParts& parts, std::string name, Texture texture, Derivation origin, DeviceWorker& worker);
    ~OpenDocument() override;

    EngineParts& parts() const { return m_parts; }
    ArrayId id() const { return m_id; }
    const std::string& name() const { return m_name; }
    CommandQueue& commands() { return m_commands; }
    Autosave& autosave() { return m_autosave; }
    const Texture& texture() const { return m_commands.state().texture; }
    size_t version() const { return m_commands.state().version; }
    bool isModified() const { return version() != m_savedVersion; }
    bool isOnLostDevice() const;
    ArrayState state() const;

    const std::shared_ptr<const KeptSource>& source() const { return m_source; }
    /// Empty unless the source is one that can be stored.
    std::optional<ArraySource> storableSource() const;
    size_t sourceVersion() const { return m_sourceVersion; }
    /// That of the source's files when they were read or written.
    std::optional<std::uint64_t> fingerprint() const { return m_fingerprint; }
    /// `source` makes `version` of the array, which so counts as saved. Nothing is published.
    void adoptSource(KeptSource source, std::optional<std::uint64_t> fingerprint, size_t version);
    /// The same for the source that it has, which has been read again.
    void noteReloaded(std::optional<std::uint64_t> fingerprint, size_t version);
    /// For a source without a fingerprint, which was taken on trust until then.
    void noteReloadFailed() { m_sourceDiffers = true; }
    /// For changes from the fingerprint `known` or, without one, from now on.
    void watchSource(std::optional<std::uint64_t> known);
    /// For a name that the user has typed.
    void rename(std::string name);
    /// For a name that follows from its source. It gives way to the user's.
    void suggestName(std::string name);
    /// Writes to either array then count as changes of the other.
    void shareBytesOf(const Array* buffer, size_t offset);

    void save(const ExportPlan& plan, const ReplyTo<Notes>& reply);
    void verify(const ReplyTo<Verification>& reply);
    /// Tells the window.
    void publish();

    void noteBusy();
    void noteCommandEnded(const DocumentState& before, const Regions& written, bool wasQuiet);
    void noteSourceChanged(std::uint64_t fingerprint);

private:
    void startFromSource(std::optional<std::uint64_t> fingerprint, size_t version);
    std::optional<HistoryStart> historyStart() const;
    /// The source's files have this fingerprint now. Returns whether that is news.
    bool noteFilesSeen(std::optional<std::uint64_t> fingerprint);
    /// The buffer that holds the bytes of this document's array, and where they start in it.
    std::pair<const Array*, size_t> placeOf(const ArrayPtr& array) const;
    void noteWritesThrough(const ArrayPtr& array, const Regions& written);
    /// For files that now hold less than the array. If it was saved in one of them, it no longer is.
    void noteOverwritten(const std::vector<Path>& files);
    /// Another entry of this one's file has been saved in place, which leaves this one as it was.
    void noteEntrySaved(const Path& file, const std::string& entry);

    struct SharedBytes {
        std::weak_ptr<Array> array;    ///< An edit may give the document another, which shares nothing.
        const Array* buffer = nullptr; ///< Lives as long as `array` does.
        size_t offset = 0;
    };

    EngineParts& m_parts;
    ArrayId m_id;
    std::string m_name;
    bool m_isNamedByUser = false;
    CommandQueue m_commands;
    Autosave m_autosave;
    std::shared_ptr<const KeptSource> m_source = std::make_shared<KeptSource>();
    std::optional<std::uint64_t> m_fingerprint;
    std::optional<std::uint64_t> m_seenFingerprint; ///< The latest, which the array may not have been made from.
    std::optional<std::uint64_t> m_changeDuringReload;
    bool m_sourceDiffers = false; ///< It gives other tags than the array had, or could not be loaded again.
    bool m_watchesSource = false;
    std::vector<Path> m_savedFiles;
    std::vector<size_t> m_versions{0};                         ///< At each position of the history.
    std::map<size_t, std::optional<ArraySource>> m_loadedFrom; ///< For the versions that were opened or reloaded.
    size_t m_savedVersion = 0;
    size_t m_sourceVersion = 0;
    size_t m_replacements = 0;
    size_t m_writes = 0;
    size_t m_edits = 0;
    bool m_isResliced = false;
    size_t m_sourceSwitches = 0;
    size_t m_fileChanges = 0;
    size_t m_reloads = 0;
    SharedBytes m_shared;
};

} // namespace tb
