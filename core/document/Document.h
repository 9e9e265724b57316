#pragma once

#ifdef TEXELBENCH_WINDOW
#error "The window may not use a Document. It sends requests to the engine."
#endif

#include "document/Change.h"
#include "document/History.h"

#include <utility>

namespace tb {

/// A document at one moment, as a value for other threads.
struct DocumentState : History {
    Texture texture;
};

/// An array with its history. One thread at a time may call it, with the device that the array is on. A call that fails
/// or is cancelled changes nothing.
class Document {
public:
    /// Without a store there is no history, and a failed edit may leave the array partly changed.
    Document(Texture texture, std::shared_ptr<SpillStore> store);

    const Texture& texture() const { return m_texture; }
    DocumentState state() const;
    /// The regions that edits, undo and redo may have written since the last call, whether they succeeded or not.
    Regions takeWritten() { return std::exchange(m_written, {}); }

    /// Drops the undone steps, and returns the edit's notes. If a part of a stroke fails, the whole stroke is undone.
    Result<Notes> apply(const Edit& edit, Device& device, Progress& progress, UndoPolicy undoPolicy = UndoPolicy::Keep);

    /// Both do nothing at the history's end. A step that is a move needs arrive() instead.
    Result<void> undo(Device& device, Progress& progress);
    Result<void> redo(Device& device, Progress& progress);

    /// A move takes two calls, one on each device's thread.
    enum class Move : std::uint8_t { New, Undone, Redone };
    Result<Snapshot> depart(Device& from, Progress& progress) const;
    Result<void> arrive(const Snapshot& snapshot, const std::string& fromId, Move move, Device& to);
    /// Or one call, on the thread of a device that has peer access to the array's.
    Result<void> arriveFromPeer(const std::string& fromId, Move move, Device& to);

private:
    /// What the document is on the other side of a step. Undo and redo exchange it with the present.
    struct Step {
        std::string name;
        size_t version = 0;
        Patches patches;
        std::optional<Snapshot> whole; ///< Where the step replaces the array.
        std::string device;            ///< Where the step is a move.
        std::shared_ptr<const std::vector<Edit>> edits = std::make_shared<std::vector<Edit>>();
    };

    Result<Notes> run(const Edit& edit, Change& change, Step step);
    Result<void> exchange(Step& step, Device& device, Progress& progress);
    void push(Step step);
    void recordMove(const std::string& fromId, Move move, const Device& to);

    Texture m_texture;
    std::shared_ptr<SpillStore> m_store;
    std::vector<Step> m_steps;
    size_t m_position = 0;
    size_t m_version = 0;
    size_t m_lastVersion = 0;

    Regions m_written;
    int m_openStroke = 0; ///< The stroke that the last step belongs to, while more of it may come.
    std::set<Change::Tile> m_strokeTiles;
};

} // namespace tb
