#pragma once

#ifdef TEXELBENCH_WINDOW
#error "The window may not use a Document. It sends requests to the engine."
#endif

#include "document/Change.h"
#include "document/History.h"
#include "document/Lineage.h"
#include "document/SliceTexture.h"

#include <utility>

namespace tb {

/// A document at one moment, as a value for other threads.
struct DocumentState : History {
    Texture texture;
    bool lacksChecksums = false; ///< See Document::takeChecksums().
};

/// An array with its history. One thread at a time may call it, with the device that the array is on. A call that fails
/// or is cancelled changes nothing.
class Document {
public:
    /// Without a store there is no history, and a failed edit may leave the array partly changed. `origin` says how
    /// the array was made.
    Document(Texture texture, std::shared_ptr<SpillStore> store, Derivation origin = {});

    const Texture& texture() const { return m_texture; }
    DocumentState state() const;
    /// The regions that edits, undo and redo may have written since the last call, whether they succeeded or not.
    Regions takeWritten() { return std::exchange(m_written, {}); }

    /// Drops the undone steps, and returns the edit's notes. If a part of a stroke fails, the whole stroke is undone.
    Result<Notes> apply(const Edit& edit, Device& device, Progress& progress, UndoPolicy undoPolicy = UndoPolicy::Keep);

    /// Shows another slice of the tensor. That is no step, and no change of the document.
    Result<void> reslice(const Slicing& slicing, Device& device, Progress& progress);

    /// Both do nothing at the history's end. A step that is a move needs arrive() instead.
    Result<void> undo(Device& device, Progress& progress);
    Result<void> redo(Device& device, Progress& progress);

    /// A move takes two calls, one on each device's thread.
    enum class Move : std::uint8_t { New, Undone, Redone };
    Result<Snapshot> depart(Device& from, Progress& progress) const;
    Result<void> arrive(const Snapshot& snapshot, const std::string& fromId, Move move, Device& to);
    /// Or one call, on the thread of a device that has peer access to the array's.
    Result<void> arriveFromPeer(const std::string& fromId, Move move, Device& to);

    /// How the present state came about. A document without a store knows only its origin.
    Lineage lineage() const;
    /// Reads back what the last step wrote, if a replay may have to take that as given. Call it before the next edit.
    Result<void> takeChecksums(Device& device, Progress& progress);
    /// `loading` gives the present state from the file that it has just been saved to.
    Result<void> noteSaved(Derivation loading, Device& device, Progress& progress);
    /// Another array has written to bytes that this one shares. From then on, no step can be repeated.
    void noteForeignWrite();

private:
    /// What the document is on the other side of a step. Undo and redo exchange it with the present.
    struct Step {
        std::string name;
        size_t version = 0;
        Patches patches;
        std::optional<Snapshot> whole; ///< Where the step replaces the array.
        std::string device;            ///< Where the step is a move.
        std::optional<Tags> tags;      ///< Where the step keeps the array and changes these.
        std::shared_ptr<const std::vector<Edit>> edits = std::make_shared<std::vector<Edit>>();
        Derivation derivation; ///< Of the state after it, whether it is done or undone. A move has none.
        std::shared_ptr<const LayerMoves> layerMoves;
        std::shared_ptr<const SliceInfo> slice;
        size_t pageBytes = 0; ///< Of a tensor, that the step has written.
    };

    Result<Notes> run(const Edit& edit, Change& change, Step step);
    Result<Notes> applyToTensor(const Edit& edit, Device& device, Progress& progress, bool keepsUndo);
    Result<void> editTensor(const Edit& edit, Change& change);
    void noteInLastStep(const Edit& edit);
    bool endsWithTensorStep(const std::string& name) const;
    Lineage lineageOfSlice() const;
    Result<void> exchange(Step& step, Device& device, Progress& progress);
    void push(Step step);
    /// Ends the history. `last` is the step that does so.
    void endHistory(Derivation last);
    /// Of the last step that is done and is no move.
    std::optional<size_t> lastEditStep() const;
    Derivation& presentDerivation();
    bool lacksChecksums() const;
    void recordMove(const std::string& fromId, Move move, const Device& to);

    Texture m_texture;
    ResidentTensor m_resident;
    std::shared_ptr<SpillStore> m_store;
    std::vector<Step> m_steps;
    std::vector<Derivation> m_beforeHistory; ///< The origin, and the steps that undo no longer reaches.
    std::optional<Derivation> m_foreign;     ///< Stands for the whole lineage after noteForeignWrite().
    size_t m_position = 0;
    size_t m_version = 0;
    size_t m_lastVersion = 0;

    Regions m_written;
    int m_openStroke = 0; ///< The stroke that the last step belongs to, while more of it may come.
    std::set<Change::Tile> m_strokeTiles;
};

} // namespace tb
