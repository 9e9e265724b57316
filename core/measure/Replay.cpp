#include "measure/Replay.h"

#include "base/Checked.h"
#include "document/Change.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <map>

namespace tb {
namespace {

/// A clause, or empty where it can be.
std::string whyNotRepeatableNow(const Derivation& derivation)
{
    if (!derivation.edits)
        return derivation.whyNotRepeatable;
    const auto changed = std::ranges::find_if_not(derivation.inputs, &InputStamp::isCurrent);
    return changed != derivation.inputs.end() ? fmt::format("{} changed or went after being read", changed->names) : "";
}

Result<Texture> copyToDevice(const Texture& texture, Device& from, Device& to, Progress& progress)
{
    const ArrayPtr copy = TB_TRY(to.create(texture.descriptor()));
    for (const Region& level : wholeArray(texture.descriptor())) {
        const std::vector<Slab> slabs = splitIntoSlabs(copy->format(), level, 64 * kMiB);
        const HostBuffer room = TB_TRY(HostBuffer::allocate(slabs.front().bytes));
        for (const Slab& slab : slabs) {
            TB_TRY(progress.advance(static_cast<double>(&slab - slabs.data()), static_cast<double>(slabs.size())));
            const MutableBytes bytes = room.bytes().first(slab.bytes);
            TB_TRY(from.readBack({texture.array.get(), slab.region}, bytes, {.logged = false}));
            TB_TRY(to.upload({copy.get(), slab.region}, bytes, {.logged = false}));
        }
    }
    return Texture{copy, texture.tags};
}

std::string rowsText(const Descriptor& descriptor, const Region& piece)
{
    return withImageAndLevel(piece.size.height > 1
                                 ? fmt::format("rows {} to {}", piece.y, piece.y + piece.size.height - 1)
                                 : fmt::format("row {}", piece.y),
                             descriptor, piece.z, piece.level);
}

class Replayer {
public:
    Replayer(const Lineage& lineage, Device& reference, Progress& progress)
        : m_steps(lineage), m_reference(reference), m_progress(progress)
    {
        for (const LineageStep& step : lineage) {
            const Derivation& derivation = step.derivation;
            m_whyGiven.push_back(whyNotRepeatableNow(derivation));
            m_hasSavedFile.push_back(derivation.saved && whyNotRepeatableNow(*derivation.saved).empty());
        }
    }

    Result<Verification> verify(const Texture& texture, Device& device)
    {
        // Each round that gives up has found one more step or file that is of no use.
        for (;;) {
            chooseStart();
            if (const std::string altered = TB_TRY(recoverGiven(texture, device)); !altered.empty())
                return Verification{.altered = altered};
            if (!TB_TRY(replay()))
                continue;
            Verification verification = TB_TRY(compareWithReplay(texture, device, m_expected, m_reference, m_progress));
            account(verification);
            return verification;
        }
    }

private:
    const Derivation& step(size_t index) const { return m_steps[index].derivation; }
    bool isGiven(size_t index) const { return !m_whyGiven[index].empty() && !(index == m_start && m_startsSaved); }

    /// Nothing is replayed whose result a given step replaces, since that would not be checked.
    void chooseStart()
    {
        // The earliest state that undoing reaches.
        size_t earliest = 0;
        for (size_t index = 0; index < m_steps.size(); ++index)
            earliest = m_steps[index].undo ? earliest : index;
        m_cause.reset();
        for (size_t index = 0; index < m_steps.size(); ++index) {
            if (!m_whyGiven[index].empty() && (index <= earliest || m_steps[index].undo->whole))
                m_cause = index;
        }
        m_start = m_cause.value_or(0);
        const auto file = std::find(m_hasSavedFile.begin() + static_cast<long>(m_start), m_hasSavedFile.end(), true);
        m_startsSaved = m_cause && file != m_hasSavedFile.end();
        if (m_startsSaved)
            m_start = static_cast<size_t>(file - m_hasSavedFile.begin());
        else if (m_cause && m_start < earliest)
            m_whyGiven[m_start = earliest] = m_whyGiven[*m_cause];
    }

    /// Undoes steps on a copy of the array, to find what the given ones wrote. Returns a sentence if that has changed.
    Result<std::string> recoverGiven(const Texture& texture, Device& device)
    {
        m_expected = {};
        m_given.clear();
        size_t lowest = m_start;
        while (lowest < m_steps.size() && !isGiven(lowest))
            ++lowest;
        if (lowest == m_steps.size())
            return std::string();
        m_progress.beginStage("Checking what is taken as given");
        Texture past = TB_TRY(copyToDevice(texture, device, m_reference, m_progress));
        for (size_t index = m_steps.size(); index-- > lowest;) {
            if (isGiven(index)) {
                if (std::string altered = TB_TRY(takeAsGiven(index, past)); !altered.empty())
                    return altered;
            }
            if (index == lowest)
                break;
            const UndoData& undo = *m_steps[index].undo;
            if (undo.whole) {
                past = {};
                past = TB_TRY(restoreSnapshot(*undo.whole, m_reference));
            } else {
                TB_TRY(writePatches(*past.array, undo.patches, m_reference));
            }
        }
        return std::string();
    }

    /// `past` is the array as that step left it.
    Result<std::string> takeAsGiven(size_t index, const Texture& past)
    {
        const Derivation& given = step(index);
        if (!given.checksums)
            return fail(ErrorKind::BadArgument, "There is nothing to check the result of {} against: {}.", given.name,
                        m_whyGiven[index]);
        if (const auto piece = TB_TRY(findAltered(*past.array, *given.checksums, m_reference, m_progress)))
            return fmt::format("Texels that no edit has written have changed since {}. The first are within {}. Only "
                               "checksums tell this, because {}.",
                               given.name, rowsText(past.descriptor(), *piece), m_whyGiven[index]);
        if (index == m_start) {
            m_expected = past;
            return std::string();
        }
        Regions written;
        std::ranges::transform(m_steps[index].undo->patches, std::back_inserter(written), &Patch::region);
        m_given[index] = TB_TRY(readPatches(*past.array, written, *m_store, m_reference, m_progress));
        return std::string();
    }

    /// Returns a clause on why it did not come out as before, or nothing.
    Result<std::string> repeat(const Derivation& derivation)
    {
        m_progress.beginStage("Replaying " + derivation.name);
        m_expected.tags = derivation.tagsBefore;
        Result<void> done;
        for (auto edit = derivation.edits->begin(); done && edit != derivation.edits->end(); ++edit) {
            TB_TRY(m_progress.check());
            Change change(m_expected, nullptr, m_reference, m_progress);
            done = edit->apply(change);
            m_expected = change.texture();
        }
        if (!done && (done.error().kind == ErrorKind::Cancelled || done.error().kind == ErrorKind::OutOfMemory))
            return Failure(done.error());
        // A file may also change while it is read.
        if (std::string changed = whyNotRepeatableNow(derivation); !changed.empty())
            return changed;
        if (!done)
            return fmt::format("the CPU device fails at it ({})", done.error().message());
        if (!holdSameTexels(m_expected.descriptor(), derivation.descriptor))
            return fmt::format("the CPU device makes it as {}", summary(m_expected.descriptor()));
        return std::string();
    }

    /// False if the file does not give back the bits that were saved.
    Result<bool> loadSaved()
    {
        const Derivation& saved = *step(m_start).saved;
        if (const std::string whyNot = TB_TRY(repeat(saved)); !whyNot.empty())
            return false;
        const auto altered = TB_TRY(findAltered(*m_expected.array, *saved.checksums, m_reference, m_progress));
        return !altered;
    }

    /// False where it has to start again another way.
    Result<bool> replay()
    {
        if (m_startsSaved && !TB_TRY(loadSaved())) {
            m_hasSavedFile[m_start] = false;
            return false;
        }
        for (size_t index = m_start + (m_cause ? 1 : 0); index < m_steps.size(); ++index) {
            if (isGiven(index)) {
                TB_TRY(writePatches(*m_expected.array, m_given.at(index), m_reference));
                continue;
            }
            m_whyGiven[index] = TB_TRY(repeat(step(index)));
            if (!m_whyGiven[index].empty())
                return false;
        }
        return true;
    }

    void account(Verification& verification) const
    {
        verification.startsFromSave = m_startsSaved;
        for (size_t index = m_start; index < m_steps.size(); ++index) {
            const std::string& name = index == m_start && m_startsSaved ? step(index).saved->name : step(index).name;
            if (!isGiven(index))
                verification.replayed.push_back(name);
            else
                verification.given.push_back(fmt::format("{} {}, because {}",
                                                         index == m_start ? "the array after" : "the result of", name,
                                                         m_whyGiven[index]));
        }
    }

    const Lineage& m_steps;
    Device& m_reference;
    Progress& m_progress;
    std::vector<std::string> m_whyGiven; ///< For each step. Empty for one that is repeated.
    std::vector<bool> m_hasSavedFile;
    std::optional<size_t> m_cause; ///< The step that keeps the replay from starting at the source.
    size_t m_start = 0;
    bool m_startsSaved = false;
    Texture m_expected;
    /// Apart from the history's, which may be full. It never spills.
    std::shared_ptr<SpillStore> m_store = std::make_shared<SpillStore>(SIZE_MAX, std::filesystem::path());
    std::map<size_t, Patches> m_given;
};

} // namespace

Result<Verification> verifyByReplay(const Texture& texture, Device& device, const Lineage& lineage, Device& reference,
                                    Progress& progress)
{
    return attempting("verify the array", Replayer(lineage, reference, progress).verify(texture, device));
}

} // namespace tb
