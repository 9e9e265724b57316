#pragma once

#include "capture/BufferEvidence.h"
#include "capture/RowLikeness.h"

namespace tb {

/// Collects the shapes that one buffer may have, each with a score.
class ShapeGuess {
public:
    /// Borrows the evidence. `likeness` is of the buffer's values as `type`, and may be empty.
    ShapeGuess(const BufferEvidence& evidence, const CapturedBuffer& buffer, ValueType type, std::string typeFrom,
               RowLikeness likeness);

    /// Offers the shape of another resource, slowest axis first and without channels, if it has as many texels.
    void addLike(const Index& shape, const std::string& from, int score);
    /// Frees the values. The likeness of rows then no longer counts for the shapes that are added.
    void forgetData() { m_likeness = {}; }
    /// The likeliest first, each once. There is at least one.
    std::vector<LayoutGuess> ranked() const;

private:
    using Run = BufferEvidence::Run;
    using Launch = BufferEvidence::Launch;

    void add(BufferLayout layout, size_t channels, std::string from, int score);
    /// Adds each way in which the size, width first, fills one of the runs: by itself, with channels, or many times.
    void addSize(const Index& size, const std::string& from, int score, const Launch* launch = nullptr);
    /// True where the data says that the two lengths are the other way round.
    bool isTransposed(const Index& size) const;
    int supportFor(const Index& size, size_t rowTexels, const Launch* launch) const;

    void addRows(const BufferEvidence::Rows& rows);
    void addIntegers(const Launch& launch);
    void addPaddedRows(const Launch& launch);
    void addGrid(const Launch& launch);
    void addFromData();
    void addFlat();

    const BufferEvidence& m_evidence;
    size_t m_bytes;
    ValueType m_type;
    std::string m_typeFrom;
    size_t m_texelBytes;
    RowLikeness m_likeness;
    std::vector<Run> m_runs;           ///< The likeliest first.
    std::optional<size_t> m_rowLength; ///< As the data has it.
    std::vector<LayoutGuess> m_guesses;
};

} // namespace tb
