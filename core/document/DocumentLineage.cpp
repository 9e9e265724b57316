// The members of Document that keep its lineage.

#include "document/Document.h"

#include <algorithm>

namespace tb {

std::optional<size_t> Document::lastEditStep() const
{
    for (size_t index = m_position; index-- > 0;) {
        if (m_steps[index].device.empty())
            return index;
    }
    return std::nullopt;
}

Derivation& Document::presentDerivation()
{
    if (m_foreign)
        return *m_foreign;
    const std::optional<size_t> index = lastEditStep();
    return index ? m_steps[*index].derivation : m_beforeHistory.back();
}

bool Document::lacksChecksums() const
{
    if (m_texture.tensor)
        return false;
    if (m_foreign)
        return !m_foreign->checksums;
    const std::optional<size_t> index = lastEditStep();
    const Derivation& present = index ? m_steps[*index].derivation : m_beforeHistory.back();
    // Undoing does not reach beyond an edit without undo, so that one stands for all that came before it.
    const bool endedHistory = !index && m_beforeHistory.size() > 1;
    return !present.checksums && (!present.edits || !present.inputs.empty() || endedHistory);
}

void Document::endHistory(Derivation last)
{
    m_steps.resize(m_position);
    std::vector<Derivation> ended;
    for (Step& step : m_steps) {
        if (step.device.empty())
            ended.push_back(std::move(step.derivation));
    }
    ended.push_back(std::move(last));
    m_steps.clear();
    m_position = 0;
    if (!m_store)
        return;
    for (Derivation& derivation : ended) {
        if (derivation.startsAfresh) {
            m_beforeHistory.clear();
        } else if (derivation.edits && !std::ranges::all_of(*derivation.edits, &Edit::hasStep)) {
            // The history ends because it is full, so the texels that such edits hold must go too.
            derivation.edits = nullptr;
            derivation.whyNotRepeatable = "the history had no room for the texels of " + derivation.name;
        }
        m_beforeHistory.push_back(std::move(derivation));
    }
}

Lineage Document::lineage() const
{
    if (m_texture.tensor)
        return lineageOfSlice();
    if (m_foreign)
        return {LineageStep{*m_foreign}};
    Lineage steps;
    for (const Derivation& derivation : m_beforeHistory)
        steps.push_back({derivation});
    for (const Step& step : std::span(m_steps).first(m_position)) {
        if (step.derivation.startsAfresh)
            steps.clear();
        if (step.device.empty())
            steps.push_back({step.derivation, UndoData{step.patches, step.whole}});
    }
    return steps;
}

Result<void> Document::takeChecksums(Device& device, Progress& progress)
{
    if (!lacksChecksums())
        return {};
    Regions regions = wholeArray(m_texture.descriptor());
    if (const std::optional<size_t> index = lastEditStep(); index && !m_foreign && !m_steps[*index].whole) {
        regions.clear();
        std::ranges::transform(m_steps[*index].patches, std::back_inserter(regions), &Patch::region);
    }
    Checksums checksums = TB_TRY(readChecksums(*m_texture.array, regions, device, progress));
    presentDerivation().checksums = std::make_shared<const Checksums>(std::move(checksums));
    return {};
}

Result<void> Document::noteSaved(Derivation loading, Device& device, Progress& progress)
{
    if (m_foreign || m_texture.tensor)
        return {};
    loading.descriptor = m_texture.descriptor();
    Checksums checksums = TB_TRY(readChecksums(*m_texture.array, wholeArray(loading.descriptor), device, progress));
    loading.checksums = std::make_shared<const Checksums>(std::move(checksums));
    presentDerivation().saved = std::make_shared<const Derivation>(std::move(loading));
    return {};
}

void Document::noteForeignWrite()
{
    m_foreign = {.name = "the last write", .whyNotRepeatable = "another buffer has written to its bytes"};
}

} // namespace tb
