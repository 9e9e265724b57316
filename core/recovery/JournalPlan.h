#pragma once

#include "base/HostBuffer.h"
#include "model/Layout.h"

#include <deque>

namespace tb {

class Device;
struct Texture;

/// What to add to a journal next. All of it must be read from the array at one moment between edits.
struct JournalStep {
    std::vector<Region> changes;
    bool endsChanges = false; ///< With these, the journal has every edit up to that moment.
    std::optional<Region> baseSlab;
    bool endsBase = false;
    size_t bytes = 0;
};

/// The packed bytes of a step's changes in order, followed by those of its base slab.
Result<HostBuffer> readJournalStep(const JournalStep& step, const Texture& texture, Device& device);

/// Decides what a journal still lacks. A journal has a base, which is a copy of the whole array, and the regions that
/// have changed since. Changed regions are written first. The base is read slab by slab, and only while no change is
/// waiting, so that it never holds a part of an edit that the changes lack. A new base begins whenever the changes have
/// grown larger than the array.
class JournalPlan {
public:
    /// `startsFromSource` is true where the source's files give the array as it was before the changes, so that the
    /// journal is usable before its base is written.
    JournalPlan(const Descriptor& descriptor, bool startsFromSource);

    void noteWritten(const std::vector<Region>& regions);
    /// For a disk that has room only for the changes.
    void giveUpBase() { m_baseLeft.clear(); }

    bool hasWork() const { return !m_waiting.empty() || !m_baseLeft.empty(); }
    bool hasWaitingChanges() const { return !m_waiting.empty(); }
    /// True if the steps so far, once written, give the array as it is.
    bool coversArray() const { return m_hasStart && m_waiting.empty(); }
    JournalStep takeStep();

private:
    void add(Region region);
    void planBase();

    Descriptor m_descriptor;
    std::deque<Region> m_waiting;
    std::deque<Region> m_baseLeft;
    size_t m_bytesSinceBase = 0;
    bool m_hasStart;
};

} // namespace tb
