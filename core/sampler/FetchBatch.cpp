// The fetches of many points, a step at a time for all of them. No step has much to choose for each texel, and the
// texels are on their way from memory while the next points are located.

#include "sampler/LevelOfDetail.h"
#include "sampler/TextureUnit.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace tb {

class TextureUnit::Batch {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arrays are written before they are read
    Batch(const TextureUnit& unit, std::span<const texel::LinearPlane> levels) : m_unit(unit), m_levels(levels) {}

    bool isFull() const { return m_taps >= kUsualTaps; }

    void add(const Footprint& footprint)
    {
        for (const Tap& tap : footprint.taps()) {
            if (tap.isBorder)
                m_borders[m_borderCount++] = m_taps;
            const std::optional<StoredPlace> place = m_unit.placeOf(tap);
            set(m_taps++,
                place ? m_levels[place->level].at(place->element.x, place->element.y, place->element.z) : kZeros.data(),
                placeInBlock(tap.place.x, tap.place.y), tap.weight);
        }
        m_tapsPerQuad = footprint.tapsPerQuad;
        m_ends[m_fetches++] = m_taps;
    }

    /// The viewed levels must have no texel that the stored ones lack.
    void add(const QuadRun& run, size_t fetch)
    {
        const int shift = m_unit.m_blockShift;
        size_t tap = m_taps;
        for (const QuadRun::Quad& quad : std::span(run.quads).first(run.quadCount)) {
            const texel::LinearPlane plane = m_levels[m_unit.m_firstLevel + quad.level];
            const std::array x{quad.x[0][fetch], quad.x[1][fetch]};
            const std::array y{quad.y[0][fetch], quad.y[1][fetch]};
            const int z = quad.z[fetch] + m_unit.m_firstImage;
            TB_UNROLL
            for (int i = 0; i < 4; ++i)
                set(tap++, plane.at(x[i % 2] >> shift, y[i / 2] >> shift, z),
                    shift != 0 ? placeInBlock(x[i % 2], y[i / 2]) : 0, quad.weights[i][fetch]);
        }
        m_tapsPerQuad = 4;
        m_ends[m_fetches++] = m_taps = tap;
    }

    /// Writes the words of the fetches that were added, and returns the place after them.
    texel::Bits* finish(texel::Bits* words)
    {
        const bool isSurface = m_unit.m_sampling.method.call == FetchCall::Surface;
        load(isSurface ? words : m_elements.data());
        if (!isSurface) {
            const bool blends = m_tapsPerQuad == 4 && m_unit.m_sampling.method.call != FetchCall::Gather;
            m_unit.m_decoder.decode({m_elements.data(), m_taps}, m_places.data(), blends, m_inputs.data());
            for (size_t i = 0; i < m_borderCount; ++i)
                m_inputs[m_borders[i]] = m_unit.m_decoder.border();
            for (size_t i = 0, first = 0; i < m_fetches; first = m_ends[i++])
                words[i] = m_unit.resultOf({&m_weights[first], &m_inputs[first], m_ends[i] - first, m_tapsPerQuad});
        }
        m_taps = m_borderCount = 0;
        return words + std::exchange(m_fetches, 0);
    }

private:
    static constexpr size_t kUsualTaps = 128;
    static constexpr size_t kMostTaps = kUsualTaps + Footprint::kMostTaps;
    static constexpr std::array<unsigned char, sizeof(texel::Bits)> kZeros{};

    void set(size_t tap, const unsigned char* address, int place, double weight)
    {
        __builtin_prefetch(address);
        m_addresses[tap] = address;
        m_places[tap] = place;
        m_weights[tap] = weight;
    }

    /// Each element is put together in a register: one that is stored in parts is slow to read as a whole.
    template <size_t Bytes>
    void load(texel::Bits* elements) const
    {
        using LongLanes = std::uint64_t __attribute__((vector_size(16)));
        for (size_t i = 0, count = m_taps; i < count; ++i) {
            std::uint64_t low = 0;
            if constexpr (Bytes > sizeof low) {
                std::memcpy(&elements[i], m_addresses[i], Bytes);
            } else {
                std::memcpy(&low, m_addresses[i], Bytes);
                elements[i] = texel::bitCast<texel::Bits>(LongLanes{low, 0});
            }
        }
    }

    void load(texel::Bits* elements) const
    {
        switch (m_levels[0].elementBytes) {
        case 1: return load<1>(elements);
        case 2: return load<2>(elements);
        case 4: return load<4>(elements);
        case 8: return load<8>(elements);
        default: return load<16>(elements);
        }
    }

    const TextureUnit& m_unit;
    std::span<const texel::LinearPlane> m_levels;
    size_t m_fetches = 0;
    size_t m_taps = 0;
    size_t m_borderCount = 0;
    size_t m_tapsPerQuad = 1;
    std::array<size_t, kUsualTaps> m_ends; ///< Of each fetch's taps.
    std::array<size_t, kMostTaps> m_borders;
    std::array<const unsigned char*, kMostTaps> m_addresses;
    std::array<int, kMostTaps> m_places;
    std::array<double, kMostTaps> m_weights;
    std::array<texel::Bits, kMostTaps> m_elements;
    std::array<FilterInput, kMostTaps> m_inputs;
};

void TextureUnit::fetch(std::span<const FetchPoint> points, std::span<const texel::LinearPlane> levels,
                        texel::Bits* words) const
{
    const bool mayLackBlocks = m_blockShift != 0 && m_stored.format.isPlain();
    Batch batch(*this, levels);
    Footprint footprint;
    QuadRun run{};
    const bool isSurface = m_sampling.method.call == FetchCall::Surface;
    for (size_t first = 0, end = 0; first < points.size(); first = end) {
        for (end = first + 1; end < points.size() && m_hardware.choosesAlike(points[first], points[end]);)
            ++end;
        const LevelChoice choice = isSurface ? LevelChoice() : m_hardware.levelsOf(points[first]);
        bool hasQuads = false;
        for (size_t i = first; i < end; ++i) {
            const size_t inRun = (i - first) % QuadRun::kLongest;
            if (inRun == 0 && !mayLackBlocks && !isSurface)
                hasQuads = m_hardware.findQuads(points.subspan(i, std::min(QuadRun::kLongest, end - i)), choice, run);
            if (batch.isFull())
                words = batch.finish(words);
            if (hasQuads && run.isLeftOut[inRun] == 0) {
                batch.add(run, inRun);
            } else if (isSurface) {
                batch.add(footprintOnSurface(points[i]));
            } else {
                m_hardware.findFootprint(points[i], choice, footprint);
                batch.add(footprint);
            }
        }
    }
    batch.finish(words);
}

} // namespace tb
