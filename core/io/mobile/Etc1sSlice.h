#pragma once

#include "io/mobile/Etc1sCodebooks.h"

#include <cstdint>
#include <span>
#include <vector>

namespace tb::mobile {

/// A block's places in the two codebooks.
struct Etc1sBlock {
    std::uint16_t endpoint = 0;
    std::uint16_t selector = 0;
};

/// Reads a slice, which is the color or the alpha of one image, a row of blocks at a time. Borrows both arguments.
class Etc1sSlice {
public:
    /// A P-frame of a video may keep blocks of the frame before it.
    Etc1sSlice(const Etc1sCodebooks& books, Bytes bytes, size_t columns, bool isPFrame);

    /// For a P-frame, `row` comes in holding the earlier frame's. Afterward its blocks lie within the codebooks.
    /// False if the slice is damaged.
    bool readRow(std::span<Etc1sBlock> row);

private:
    unsigned readPrediction(size_t column);
    std::uint16_t readEndpoint(unsigned prediction, size_t column);
    std::uint16_t readSelector();
    size_t readCount(unsigned chunkBits);

    const Etc1sCodebooks& m_books;
    BitReader m_bits;
    bool m_isPFrame;
    size_t m_row = 0;

    std::vector<std::uint8_t> m_predictions; ///< For each 2x2 blocks of the present two rows.
    std::uint8_t m_lastPredictions = 0;
    size_t m_predictionRepeats = 0;

    std::vector<Etc1sBlock> m_above;
    std::uint16_t m_lastEndpoint = 0;

    std::vector<std::uint16_t> m_history; ///< Recent selectors. Those that are used again move toward the front.
    size_t m_historyNext;
    size_t m_selectorRepeats = 0;
};

} // namespace tb::mobile
