#include "pixels/HoleFilling.h"

#include "base/HostBuffer.h"
#include "base/Parallel.h"
#include "texel/Cube.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tb {
namespace {

/// Calls use(index) for each place that touches this one, in a fixed order.
template <class Use>
void forEachNeighbour(const ChannelGrid& grid, size_t index, const Use& use)
{
    const Extent& size = grid.size;
    const size_t x = index % size.width;
    const size_t y = index / size.width % size.height;
    const size_t z = index / size.width / size.height;
    const auto indexOf = [&](size_t column, size_t row, size_t image) {
        return (image * size.height + row) * size.width + column;
    };
    // One less than 0 wraps around, and so is outside too.
    const size_t reach = grid.isCube ? 0 : 1;
    for (size_t image = z - reach; image != z + reach + 1; ++image) {
        for (size_t row = y - 1; image < size.depth && row != y + 2; ++row) {
            for (size_t column = x - 1; column != x + 2; ++column) {
                if (column < size.width && row < size.height) {
                    if (const size_t other = indexOf(column, row, image); other != index)
                        use(other);
                } else if (grid.isCube && (column < size.width || row < size.height)) {
                    const texel::Int3 over =
                        texel::foldedOverCubeEdge(static_cast<int>(z), static_cast<int>(column), static_cast<int>(row),
                                                  static_cast<int>(size.width));
                    use(indexOf(over.x, over.y, over.z));
                }
            }
        }
    }
}

float commonestOf(std::span<float> values)
{
    std::ranges::sort(values);
    return *std::ranges::max_element(values, {}, [&](float value) { return std::ranges::count(values, value); });
}

class HoleFiller {
public:
    /// Borrows a zeroed state for each value, and a queue with room for each hole.
    HoleFiller(const ChannelGrid& grid, HoleFill fill, const HostBuffer& states, const HostBuffer& queue)
        : m_grid(grid), m_fill(fill), m_states(reinterpret_cast<State*>(states.data()), states.size()),
          m_queue(reinterpret_cast<size_t*>(queue.data()), queue.size() / sizeof(size_t))
    {
    }

    Result<void> run(Progress& progress)
    {
        TB_TRY(queueRims(progress));
        for (size_t first = 0; first < m_queued;) {
            const size_t end = m_queued;
            TB_TRY(fillRing(first, end, progress));
            for (; first < end; ++first) {
                m_states[m_queue[first]] = State::Known;
                forEachNeighbour(m_grid, m_queue[first], [this](size_t other) { enqueue(other); });
            }
        }
        return {};
    }

private:
    enum class State : std::uint8_t { Known, Hole, Queued };
    /// The values between two reports of progress.
    static constexpr size_t kBatch = 1 << 20;

    void enqueue(size_t index)
    {
        if (m_states[index] == State::Hole) {
            m_states[index] = State::Queued;
            m_queue[m_queued++] = index;
        }
    }

    Result<void> queueRims(Progress& progress)
    {
        std::ranges::transform(m_grid.values, m_states.begin(),
                               [](float value) { return std::isfinite(value) ? State::Known : State::Hole; });
        for (size_t index = 0; index < m_states.size(); ++index) {
            if (index % kBatch == 0)
                TB_TRY(progress.advance(0, 1));
            if (m_states[index] == State::Known)
                continue;
            forEachNeighbour(m_grid, index, [&](size_t other) {
                if (m_states[other] == State::Known)
                    enqueue(index);
            });
        }
        return {};
    }

    /// The ring is not known yet, so its values can be written while others of it are made.
    Result<void> fillRing(size_t first, size_t end, Progress& progress)
    {
        while (first < end) {
            const std::span batch = m_queue.subspan(first, std::min(end - first, kBatch - first % kBatch));
            parallelFor(batch.size(), 4096, [&](size_t from, size_t to) {
                for (const size_t index : batch.subspan(from, to - from))
                    m_grid.values[index] = valueFor(index);
            });
            first += batch.size();
            if (first % kBatch == 0)
                TB_TRY(progress.advance(static_cast<double>(first), static_cast<double>(m_queue.size())));
        }
        return {};
    }

    float valueFor(size_t index) const
    {
        std::array<float, 26> around{};
        size_t count = 0;
        double weighted = 0;
        double weights = 0;
        forEachNeighbour(m_grid, index, [&](size_t other) {
            if (m_states[other] != State::Known)
                return;
            around[count++] = m_grid.values[other];
            if (!m_grid.weights.empty()) {
                weighted += static_cast<double>(m_grid.values[other]) * m_grid.weights[other];
                weights += m_grid.weights[other];
            }
        });
        if (weights > 0)
            return static_cast<float>(weighted / weights);
        const std::span known(around.data(), count);
        if (m_fill == HoleFill::Commonest)
            return commonestOf(known);
        return static_cast<float>(std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(count));
    }

    ChannelGrid m_grid;
    HoleFill m_fill;
    std::span<State> m_states;
    std::span<size_t> m_queue; ///< The holes, ring after ring.
    size_t m_queued = 0;
};

} // namespace

Result<void> fillHoles(const ChannelGrid& grid, HoleFill fill, Progress& progress)
{
    const size_t holes = std::ranges::count_if(grid.values, [](float value) { return !std::isfinite(value); });
    if (holes == 0)
        return {};
    const HostBuffer states = TB_TRY(HostBuffer::allocate(grid.values.size()));
    const HostBuffer queue = TB_TRY(HostBuffer::allocate(holes * sizeof(size_t)));
    return HoleFiller(grid, fill, states, queue).run(progress);
}

} // namespace tb
