#include "base/Checked.h"
#include "model/rules/MemcpyRules.h"

namespace tb::rules {
namespace {

/// Where a copy leaves an array along one axis. The numbers are in the call's units.
class Overreach {
public:
    Overreach(MemcpyJudge& judge, size_t end, size_t axis)
        : m_judge(judge), m_copy(judge.copy()), m_end(end), m_axis(axis), m_grid(memcpyGrid(m_copy.ends[end])),
          m_size(MemcpyField::size(axis)), m_position(MemcpyField::position(end, axis))
    {
    }

    bool fits(const MemcpyChanges& changes = {}) const
    {
        const Memcpy bytes = asDriver3D(changed(changes));
        return checkedAdd(bytes[m_position], bytes[m_size]) <= m_grid.length[m_axis];
    }

    /// Names the likeliest cause.
    void refuse()
    {
        if (refuseFinerLevel() || refuseOtherUnit() || refusePitchAsWidth() || refuseLayersAsRows())
            return;
        const Memcpy bytes = m_judge.bytes();
        const bool startsOutside = bytes[m_position] >= m_grid.length[m_axis];
        // A size that is the whole length is right, and then the position is what is wrong.
        if (!startsOutside && m_copy[m_size] != wholeSize(m_copy.ends[m_end].level))
            return say(unitHint(), {{m_size, sizeToEnd(m_copy)[m_axis]}});
        MemcpyChanges changes{{m_position, 0}};
        if (!fits(changes))
            changes.push_back({m_size, sizeToEnd(changed(changes))[m_axis]});
        say(m_copy[m_position] > 0 ? "Positions start at 0." : unitHint(), changes);
    }

private:
    Memcpy changed(const MemcpyChanges& changes) const
    {
        Memcpy other = m_copy;
        for (const auto& [field, value] : changes)
            other[field] = value;
        return other;
    }

    /// Of a level of this array, were it the only array of the copy.
    size_t wholeSize(size_t level) const
    {
        MemcpyEnd array = m_copy.ends[m_end];
        array.level = level;
        const MemcpyGrid grid = memcpyGrid(array);
        return m_judge.countsTexels() ? grid.texels[m_axis] : grid.length[m_axis];
    }

    void say(const std::string& cause, const MemcpyChanges& changes)
    {
        constexpr std::array kRules{"copy-width", "copy-height", "copy-depth"};
        const std::string given =
            (m_copy[m_position] > 0 ? m_judge.stated(m_position) + " and " : "") + m_judge.stated(m_size);
        const std::string has = counted(wholeSize(m_copy.ends[m_end].level), m_judge.unit(m_position));
        m_judge.refuse(
            {kRules[m_axis],
             fmt::format("{}, but {}{} has {}.", given, m_axis == 0 ? "a row of " : "", m_judge.endName(m_end), has),
             cause},
            changes);
    }

    std::string unitHint() const
    {
        if (m_copy.api == MemcpyApi::Driver1D && m_grid.length[1] > 1)
            return "This call stays within the first row; cuMemcpy2D copies several.";
        if (m_axis == 2 && isCube(m_copy.ends[m_end].array.shape()))
            return "A cube has 6 faces.";
        return fmt::format("{} counts {}s.", m_judge.name(m_size), m_judge.unit(m_size));
    }

    bool refuseFinerLevel()
    {
        const MemcpyEnd& end = m_copy.ends[m_end];
        // A width in bytes can equal a finer level's in texels. The height then tells them apart.
        const bool isHeightRight = m_grid.texels[1] > 1 && m_copy.size[1] == m_grid.texels[1];
        if (m_axis == 0 && m_judge.countsTexels() && isHeightRight && m_copy.size[0] == m_grid.length[0])
            return false;
        // Likewise a height in texels and a finer level's in block rows.
        if (m_axis == 1 && !m_judge.countsTexels() && m_copy.size[1] == m_grid.texels[1])
            return false;
        for (size_t level = 0; level < end.level && m_copy[m_position] == 0; ++level) {
            if (m_copy[m_size] == wholeSize(level) && wholeSize(level) != wholeSize(end.level)) {
                say(fmt::format("That is the size of level {}; each level has half the size of the one before.", level),
                    {{m_size, sizeToEnd(m_copy)[m_axis]}});
                return true;
            }
        }
        return false;
    }

    /// What a number stands for if it was written in bytes for texels, or in texel rows for block rows.
    std::optional<size_t> converted(size_t number) const
    {
        if (m_axis == 0 && m_judge.countsTexels() && number % m_grid.elementBytes == 0)
            return number / m_grid.elementBytes * m_grid.blockSide;
        if (m_axis == 1 && !m_judge.countsTexels() && (number % m_grid.blockSide == 0 || number == m_grid.texels[1]))
            return divideRoundingUp(number, m_grid.blockSide);
        return std::nullopt;
    }

    bool refuseOtherUnit()
    {
        const std::optional<size_t> size = converted(m_copy[m_size]);
        const std::optional<size_t> position = converted(m_copy[m_position]);
        // A number that is only a little too large would fit as well when divided, so more evidence is needed.
        const size_t whole = wholeSize(m_copy.ends[m_end].level);
        const bool isSizeFarOff =
            m_copy[m_size] >= 2 * whole || m_copy[m_size] == m_grid.length[0] || m_copy[m_size] == m_grid.texels[1];
        MemcpyChanges changes;
        if (position && m_copy[m_position] >= whole && (m_copy[m_position] > whole || m_copy[m_size] < whole))
            changes.push_back({m_position, *position});
        if (size && (isSizeFarOff || !changes.empty()) && !fits(changes))
            changes.push_back({m_size, *size});
        if (changes.empty() || !fits(changes))
            return false;
        // The last block may hold fewer texels.
        if (changes.back().field.isSize())
            changes.back().value = std::min(*size, sizeToEnd(changed(changes))[m_axis]);
        say(m_axis == 0 ? "With an array, cudaMemcpy3D's extent and position count texels, not bytes."
                        : "For a block format, this call counts rows of 4x4 blocks, not of texels.",
            changes);
        return true;
    }

    bool refusePitchAsWidth()
    {
        const MemcpyField pitch{MemcpyNumber::Pitch, 1 - m_end};
        if (m_axis != 0 || m_judge.countsTexels() || !m_copy.takes(pitch) || m_copy[pitch] != m_copy[m_size] ||
            m_copy[m_position] > 0)
            return false;
        say("That is the pitch. The width counts the bytes of a row's elements, without any padding.",
            {{m_size, sizeToEnd(m_copy)[0]}});
        return true;
    }

    bool refuseLayersAsRows()
    {
        const MemcpyField depth = MemcpyField::size(2);
        const size_t rows = m_grid.length[1];
        const size_t height = m_copy[m_size];
        if (m_axis != 1 || !m_copy.takes(depth) || m_copy[depth] != 1 || m_copy[m_position] > 0 ||
            m_grid.blockSide > 1 || height != rows * m_grid.length[2])
            return false;
        say(fmt::format("The {}s count in {}, not as further rows.", m_judge.unit(depth), m_judge.name(depth)),
            {{m_size, rows}, {depth, m_grid.length[2]}});
        return true;
    }

    MemcpyJudge& m_judge;
    Memcpy m_copy;
    size_t m_end;
    size_t m_axis;
    MemcpyGrid m_grid;
    MemcpyField m_size;
    MemcpyField m_position;
};

/// CUDA copies any bytes of other formats.
void checkWholeBlocks(MemcpyJudge& judge, size_t end)
{
    const MemcpyGrid grid = memcpyGrid(judge.copy().ends[end]);
    if (grid.blockSide == 1 || judge.countsTexels())
        return;
    const size_t block = grid.elementBytes;
    for (const MemcpyField field : {MemcpyField::position(end, 0), MemcpyField::size(0)}) {
        const size_t given = judge.copy()[field];
        if (given % block == 0)
            continue;
        const bool isRow = field.isSize() && (given == grid.texels[0] || given == grid.length[0] / block);
        const size_t rounded = std::max(given / block, field.isSize() ? size_t{1} : 0) * block;
        judge.refuse({"copy-alignment",
                      fmt::format("{}, which cuts through a block of {}.", judge.stated(field), judge.endName(end)),
                      fmt::format("It counts bytes, {} for each block of 4x4 texels.", block)},
                     {{field, isRow ? grid.length[0] : rounded}});
    }
}

} // namespace

bool checkMemcpyElements(MemcpyJudge& judge)
{
    const auto& [source, target] = judge.copy().ends;
    if (!source.isArray() || !target.isArray())
        return true;
    const MemcpyGrid from = memcpyGrid(source);
    const MemcpyGrid to = memcpyGrid(target);
    const bool hasBlocks = from.blockSide > 1 || to.blockSide > 1;
    if (from.elementBytes == to.elementBytes || (!hasBlocks && !judge.countsTexels()))
        return true;
    const auto element = [](const MemcpyGrid& grid) { return grid.blockSide > 1 ? "block" : "texel"; };
    judge.refuse({"copy-elements",
                  fmt::format("The source has {} to a {}, and the destination {} to a {}.",
                              counted(from.elementBytes, "byte"), element(from), to.elementBytes, element(to)),
                  hasBlocks ? "Blocks are copied only to and from elements of their size. Go through linear memory."
                            : "cudaMemcpy3D needs elements of one size. cuMemcpy3D copies the bytes as they are."});
    return false;
}

void checkMemcpyArrays(MemcpyJudge& judge)
{
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        if (judge.copy().ends[end].isArray())
            checkWholeBlocks(judge, end);
    }
    for (size_t axis = 0; axis < memcpyAxes(judge.copy().api); ++axis) {
        for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
            if (!judge.copy().ends[end].isArray())
                continue;
            if (Overreach reach(judge, end, axis); !reach.fits())
                reach.refuse();
        }
    }
    // What is left of a row of another format may end within a block.
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        if (judge.copy().ends[end].isArray())
            checkWholeBlocks(judge, end);
    }
}

} // namespace tb::rules
