#include "io/mobile/Etc1sSlice.h"

#include "base/Checked.h"

#include <algorithm>
#include <utility>

namespace tb::mobile {
namespace {

// Where a block's endpoint comes from. In a P-frame, the third means that the whole block is kept.
constexpr unsigned kFromLeft = 0;
constexpr unsigned kFromAbove = 1;
constexpr unsigned kFromAboveLeft = 2;
constexpr unsigned kFromDifference = 3;

constexpr size_t kShortestEtc1sRun = 3;

} // namespace

Etc1sSlice::Etc1sSlice(const Etc1sCodebooks& books, Bytes bytes, size_t columns, bool isPFrame)
    : m_books(books), m_bits(bytes), m_isPFrame(isPFrame), m_predictions(divideRoundingUp(columns, 2)),
      m_above(columns), m_history(books.historySize), m_historyNext(books.historySize / 2)
{
}

bool Etc1sSlice::readRow(std::span<Etc1sBlock> row)
{
    for (size_t column = 0; column < row.size(); ++column) {
        const unsigned prediction = readPrediction(column);
        if (!m_isPFrame || prediction != kFromAboveLeft) {
            row[column].endpoint = readEndpoint(prediction, column);
            row[column].selector = readSelector();
        }
        m_lastEndpoint = row[column].endpoint;
    }
    std::ranges::copy(row, m_above.begin());
    ++m_row;
    return !m_bits.isDamaged();
}

/// One symbol holds the predictions of 2x2 blocks, or starts a run of the last such symbol.
unsigned Etc1sSlice::readPrediction(size_t column)
{
    constexpr unsigned kRunSymbol = 256;
    if (m_row % 2 == 0 && column % 2 == 0) {
        if (m_predictionRepeats > 0)
            --m_predictionRepeats;
        else if (const unsigned symbol = m_books.predictionCode.decode(m_bits); symbol < kRunSymbol)
            m_lastPredictions = static_cast<std::uint8_t>(symbol);
        else if (symbol == kRunSymbol)
            m_predictionRepeats = readCount(4) + kShortestEtc1sRun - 1;
        else
            m_bits.markDamaged();
        m_predictions[column / 2] = m_lastPredictions;
    }
    return m_predictions[column / 2] >> (m_row % 2 * 4 + column % 2 * 2) & 3U;
}

std::uint16_t Etc1sSlice::readEndpoint(unsigned prediction, size_t column)
{
    if (prediction == kFromLeft && column > 0)
        return m_lastEndpoint;
    if (prediction == kFromAbove && m_row > 0)
        return m_above[column].endpoint;
    if (prediction == kFromAboveLeft && m_row > 0 && column > 0)
        return m_above[column - 1].endpoint;
    if (prediction == kFromDifference) {
        const size_t count = m_books.endpoints.size();
        const size_t sum = m_lastEndpoint + m_books.endpointCode.decode(m_bits);
        if (sum < 2 * count)
            return static_cast<std::uint16_t>(sum < count ? sum : sum - count);
    }
    m_bits.markDamaged();
    return 0;
}

/// The symbols are the codebook's entries, then the history's, and then one that starts a run of the history's first.
std::uint16_t Etc1sSlice::readSelector()
{
    constexpr unsigned kLongRunSymbol = 63;
    if (m_selectorRepeats > 0) {
        --m_selectorRepeats;
        return m_history.front();
    }
    const size_t symbol = m_books.selectorCode.decode(m_bits);
    if (symbol < m_books.selectors.size()) {
        if (!m_history.empty()) {
            m_history[m_historyNext] = static_cast<std::uint16_t>(symbol);
            m_historyNext = m_historyNext + 1 < m_history.size() ? m_historyNext + 1 : m_history.size() / 2;
        }
        return static_cast<std::uint16_t>(symbol);
    }
    const size_t place = symbol - m_books.selectors.size();
    if (m_history.empty() || place > m_history.size()) {
        m_bits.markDamaged();
        return 0;
    }
    if (place < m_history.size()) {
        std::swap(m_history[place], m_history[place / 2]);
        return m_history[place / 2];
    }
    const unsigned run = m_books.runCode.decode(m_bits);
    m_selectorRepeats = (run == kLongRunSymbol ? readCount(7) : run) + kShortestEtc1sRun - 1;
    return m_history.front();
}

/// A number in chunks from its low bits up. A bit after each says whether another follows.
size_t Etc1sSlice::readCount(unsigned chunkBits)
{
    size_t count = 0;
    for (unsigned shift = 0; shift < 32; shift += chunkBits) {
        count |= size_t{m_bits.read(chunkBits)} << shift;
        if (m_bits.read(1) == 0)
            return count;
    }
    m_bits.markDamaged();
    return 0;
}

} // namespace tb::mobile
