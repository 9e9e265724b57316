#include "limits/LargestArray.h"

#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/Validation.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

/// By Dimension.
using Lengths = std::array<size_t, kDimensions.size()>;
using Dimensions = std::vector<Dimension>;

/// Beyond every limit, which is a 32-bit number in CUDA.
constexpr size_t kMostSteps = 4 * kGiB;

/// The first broken rule, without the size that was tried.
SizeStop brokenRule(const Validation& validation)
{
    const Problem& problem = validation.problems.front();
    const size_t tried = problem.message.find("; you");
    return {{}, problem.rule, tried != std::string::npos ? problem.message.substr(0, tried) + "." : problem.message};
}

/// The tightest limit on `fitting` that `larger` exceeds. The validator would not name the alternate 3D limits.
std::optional<SizeStop> exceededLimit(const Descriptor& fitting, const Descriptor& larger, const Limits& limits)
{
    std::vector<ExtentLimit> all = extentLimits(fitting, limits);
    std::erase_if(all, [&](const ExtentLimit& limit) { return extentAlong(larger, limit.axis) <= limit.largest; });
    if (all.empty())
        return std::nullopt;
    const ExtentLimit& limit = *std::ranges::min_element(all, {}, &ExtentLimit::largest);
    const std::string allowed = limit.axis == Axis::Depth && isCube(fitting.shape())
                                    ? fmt::format("{} faces, which are {} cubes", limit.largest, limit.largest / kFaces)
                                    : std::to_string(limit.largest);
    return SizeStop{{}, limit.attribute, fmt::format("{} allows {}.", limit.attribute, allowed)};
}

/// An array that grows from the smallest that a question allows. It borrows the question and the room.
class GrowingArray {
public:
    GrowingArray(const SizeQuestion& question, const Room& room) : m_question(&question), m_room(&room)
    {
        for (const Dimension dimension : kDimensions) {
            const std::optional<size_t>& fixed = question.fixed[static_cast<size_t>(dimension)];
            const bool applies = hasDimension(question.shape, dimension);
            m_lengths[static_cast<size_t>(dimension)] = applies && fixed ? *fixed : unit(dimension);
            if (applies && !fixed)
                m_free.push_back(dimension);
        }
    }

    bool isFree(Dimension dimension) const { return std::ranges::count(m_free, dimension) > 0; }
    size_t freeCount() const { return m_free.size(); }
    Dimensions freeSides() const { return without(m_free, Dimension::Layers); }
    Descriptor descriptor() const { return describe(m_lengths); }

    /// Of the finest level, with a cube counted as one face.
    size_t texels() const
    {
        const Extent size = descriptor().size();
        return checkedProduct(size.width, size.height, size.depth, descriptor().layers());
    }

    Result<void> checkFits() const
    {
        const Descriptor smallest = descriptor();
        const Validation validation = validate(smallest, m_room->limits(), m_question->shape);
        if (!validation.isValid())
            return fail(ErrorKind::IllegalDescriptor, "{}", brokenRule(validation).text);
        if (!m_room->holds(smallest))
            return fail(ErrorKind::IllegalDescriptor, "{} needs {}, which is more than {}.",
                        capitalized(summary(smallest)), formatBytes(m_room->bytesOf(smallest)), m_room->memoryText());
        return {};
    }

    /// Fails where the smallest array of the question's proportions does not fit.
    Result<void> reach(SizeGoal goal)
    {
        if (goal == SizeGoal::Proportions) {
            const Lengths step = proportionalStep();
            std::copy_n(step.begin(), m_question->proportions.size(), m_lengths.begin());
            TB_TRY(checkFits());
            growBy(freeSides(), step);
        } else if (goal == SizeGoal::EqualSides) {
            grow(freeSides());
        } else if (goal != SizeGoal::Given) {
            const Dimension first = kDimensions[static_cast<size_t>(goal) - static_cast<size_t>(SizeGoal::Widest)];
            grow({first});
            fillSides(without(freeSides(), first));
        }
        if (isFree(Dimension::Layers) && goal != SizeGoal::MostLayers)
            grow({Dimension::Layers});
        return {};
    }

    /// Equally, and then each one alone, since their limits differ.
    void fillSides(const Dimensions& sides)
    {
        if (sides.size() > 1)
            grow(sides);
        for (const Dimension side : sides)
            grow({side});
    }

    LargestArray answer(SizeGoal goal) const
    {
        LargestArray largest{goal, descriptor(), m_room->footprint(descriptor()), {}, {}};
        for (const SizeStop& stop : m_stops) {
            const auto same = std::ranges::find(largest.stops, stop.text, &SizeStop::text);
            if (same == largest.stops.end())
                largest.stops.push_back(stop);
            else
                same->dimensions.insert(same->dimensions.end(), stop.dimensions.begin(), stop.dimensions.end());
        }
        std::vector<std::string> sentences;
        for (const SizeStop& stop : largest.stops) {
            std::vector<std::string> names;
            names.reserve(stop.dimensions.size());
            for (const Dimension dimension : stop.dimensions)
                names.emplace_back(dimensionName(m_question->shape, dimension));
            sentences.push_back(fmt::format("{}: {}", capitalized(joinAsSentence(names)), stop.text));
        }
        if (const std::string doubts = notKnown(); !doubts.empty())
            sentences.push_back(doubts);
        largest.bound = join(sentences, " ");
        return largest;
    }

private:
    static Dimensions without(Dimensions dimensions, Dimension left)
    {
        std::erase(dimensions, left);
        return dimensions;
    }

    size_t unit(Dimension dimension) const
    {
        return m_question->format.isYuv() && dimension != Dimension::Layers ? 2 : 1;
    }

    /// The smallest sides that have the proportions exactly.
    Lengths proportionalStep() const
    {
        const std::vector<size_t>& given = m_question->proportions;
        const size_t common = std::accumulate(given.begin(), given.end(), size_t{0}, std::gcd<size_t, size_t>);
        Lengths step{};
        std::ranges::transform(given, step.begin(),
                               [&](size_t side) { return checkedProduct(side / common, unit(Dimension::Width)); });
        return step;
    }

    Descriptor describe(const Lengths& lengths) const
    {
        const Shape shape = m_question->shape;
        Descriptor made = Descriptor::of(shape, {lengths[0], lengths[isCube(shape) ? 0 : 1], lengths[2]}, lengths[3],
                                         m_question->format, m_question->flags);
        made.mipLevels = std::min(m_question->mipLevels, made.fullMipCount());
        made.pitch = shape == Shape::Pitch2D ? m_question->pitch : 0;
        return made;
    }

    /// A depth is not solved for with limits that a published profile leaves out.
    bool isGuess(const Descriptor& tried) const
    {
        return isFree(Dimension::Depth) && mayFitAlternateLimits(tried, m_room->limits());
    }

    void grow(const Dimensions& dimensions)
    {
        Lengths step{};
        for (const Dimension dimension : dimensions)
            step[static_cast<size_t>(dimension)] = unit(dimension);
        growBy(dimensions, step);
    }

    void growBy(const Dimensions& dimensions, const Lengths& step)
    {
        const auto after = [&](size_t steps) {
            Lengths lengths = m_lengths;
            for (size_t index = 0; index < lengths.size(); ++index)
                lengths[index] = checkedAdd(lengths[index], checkedProduct(steps, step[index]));
            return lengths;
        };
        m_lengths = after(largestThatFits(0, kMostSteps, [&](size_t steps) {
            const Descriptor tried = describe(after(steps));
            return !isGuess(tried) && m_room->holds(tried);
        }));
        for (SizeStop& earlier : m_stops) {
            for (const Dimension dimension : dimensions)
                std::erase(earlier.dimensions, dimension);
        }
        std::erase_if(m_stops, [](const SizeStop& earlier) { return earlier.dimensions.empty(); });
        m_stops.emplace_back(stopBefore(describe(after(1)))).dimensions = dimensions;
    }

    SizeStop stopBefore(const Descriptor& larger) const
    {
        const Validation validation = validate(larger, m_room->limits());
        if (validation.isValid() && !isGuess(larger))
            return {{}, "memory", fmt::format("A larger one would need more than {}.", m_room->memoryText())};
        const std::optional<SizeStop> limit = exceededLimit(descriptor(), larger, m_room->limits());
        return limit ? *limit : brokenRule(validation);
    }

    std::string notKnown() const
    {
        Descriptor deeper = descriptor();
        ++deeper.depth;
        Validation validation = validate(isGuess(deeper) ? deeper : descriptor(), m_room->limits());
        if (!m_room->knowsMemory())
            validation.notKnown.emplace_back("how much memory there is");
        return notKnownText(validation);
    }

    const SizeQuestion* m_question;
    const Room* m_room;
    Lengths m_lengths{};
    Dimensions m_free;
    std::vector<SizeStop> m_stops;
};

/// All but MostTexels, which is chosen among their answers.
Result<std::vector<SizeGoal>> goalsOf(const SizeQuestion& question, const GrowingArray& smallest)
{
    TB_TRY(smallest.checkFits());
    std::vector<SizeGoal> goals;
    if (const size_t given = question.proportions.size(); given > 0) {
        if (isCube(question.shape) || given != axisCount(question.shape))
            return fail(ErrorKind::BadArgument, "These proportions are of {} sides, and a {} has {}.", given,
                        shapeNoun(question.shape), isCube(question.shape) ? 1 : axisCount(question.shape));
        if (given != smallest.freeSides().size())
            return fail(ErrorKind::BadArgument, "Give either proportions or a fixed side.");
        goals.push_back(SizeGoal::Proportions);
    }
    if (smallest.freeSides().size() > 1)
        goals.push_back(SizeGoal::EqualSides);
    constexpr std::array kLongest{SizeGoal::Widest, SizeGoal::Tallest, SizeGoal::Deepest, SizeGoal::MostLayers};
    for (const Dimension dimension : kDimensions) {
        if (smallest.isFree(dimension))
            goals.push_back(kLongest[static_cast<size_t>(dimension)]);
    }
    return goals.empty() ? std::vector{SizeGoal::Given} : goals;
}

} // namespace

std::string_view goalName(SizeGoal goal)
{
    constexpr std::array kNames{"given",   "proportions", "equal-sides", "widest",
                                "tallest", "deepest",     "most-layers", "most-texels"};
    return kNames[static_cast<size_t>(goal)];
}

Result<std::vector<LargestArray>> solveSizes(const SizeQuestion& question, const Room& room)
{
    const GrowingArray smallest(question, room);
    const std::vector<SizeGoal> goals = TB_TRY(goalsOf(question, smallest));
    std::vector<LargestArray> answers;
    std::optional<GrowingArray> fullest;
    for (const SizeGoal goal : goals) {
        GrowingArray array = smallest;
        TB_TRY(array.reach(goal));
        answers.push_back(array.answer(goal));
        array.fillSides(array.freeSides());
        if (!fullest || array.texels() > fullest->texels())
            fullest = array;
    }
    if (smallest.freeCount() > 1)
        answers.push_back(fullest->answer(SizeGoal::MostTexels));
    return answers;
}

Result<LargestArray> solveSize(const SizeQuestion& question, const Room& room)
{
    GrowingArray array(question, room);
    const SizeGoal goal = TB_TRY(goalsOf(question, array)).front();
    TB_TRY(array.reach(goal));
    return array.answer(goal);
}

Result<LargestArray> findLargestArray(const Descriptor& like, const Room& room)
{
    SizeQuestion question = questionLike(like);
    question.mipLevels = like.isMipmapped() ? kEveryMipLevel : 0;
    question[Dimension::Layers] = like.layers();
    return solveSize(question, room);
}

std::string footprintText(const Descriptor& descriptor, std::optional<size_t> footprint)
{
    const size_t texels = arrayBytes(descriptor);
    const size_t taken = footprint.value_or(allocatedBytes(descriptor));
    if (!footprint && taken == texels)
        return fmt::format("{} of texels", formatBytes(texels));
    return fmt::format("{} of texels, {} on the device ({:+.1f}%)", formatBytes(texels), formatBytes(taken),
                       (static_cast<double>(taken) / static_cast<double>(texels) - 1) * 100);
}

} // namespace tb
