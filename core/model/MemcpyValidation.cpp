#include "model/MemcpyValidation.h"

#include "model/DescriptorText.h"
#include "model/rules/MemcpyRules.h"

namespace tb {
namespace rules {

std::string MemcpyJudge::stated(MemcpyField field) const
{
    return fmt::format("{} is {}", name(field), m_copy[field]);
}

void MemcpyJudge::refuse(Problem problem, const MemcpyChanges& changes)
{
    m_canBeFixed = m_canBeFixed && !changes.empty();
    if (!m_hasFollowedWarning)
        return m_result.problems.push_back(withFix(std::move(problem), changes));
    if (problem.message.starts_with("The "))
        problem.message[0] = 't';
    problem.message.insert(0, "With that change, ");
    m_result.warnings.push_back(withFix(std::move(problem), changes));
}

void MemcpyJudge::warn(Problem problem, const MemcpyChanges& changes)
{
    m_hasFollowedWarning = m_hasFollowedWarning || !changes.empty();
    m_result.warnings.push_back(withFix(std::move(problem), changes));
}

Problem MemcpyJudge::withFix(Problem problem, const MemcpyChanges& changes)
{
    std::vector<std::string> settings;
    for (const auto& [field, value] : changes) {
        if (std::exchange(m_copy[field], value) != value)
            settings.push_back(fmt::format("{} to {}", name(field), value));
    }
    if (!settings.empty())
        problem.fix += fmt::format("{}Set {}.", problem.fix.empty() ? "" : " ", joinAsSentence(settings));
    return problem;
}

MemcpyValidation MemcpyJudge::finish(const Memcpy& given)
{
    if (m_canBeFixed && m_copy != given)
        m_result.fixed = m_copy;
    return std::move(m_result);
}

} // namespace rules

Result<void> checkMemcpyEnds(const Memcpy& copy)
{
    if (!copy.countingArray().isArray())
        return fail(ErrorKind::BadArgument, "One end of the copy must be an array.");
    for (const MemcpyEnd& end : copy.ends) {
        if (!end.isArray())
            continue;
        const Descriptor& array = end.array;
        if (array.memory != Memory::Array)
            return fail(ErrorKind::BadArgument,
                        "The shape {} is no array. Describe the array at the copy's other end, with device memory at "
                        "this one.",
                        shapeName(array.shape()));
        if (end.level >= array.levelCount())
            return fail(ErrorKind::BadArgument, "There is no level {}: the array has {}.", end.level,
                        counted(array.levelCount(), "level"));
        if (end.plane >= array.format.planeCount())
            return fail(ErrorKind::BadArgument, "There is no plane {}: {} has {}.", end.plane, array.format.name(),
                        counted(array.format.planeCount(), "plane"));
    }
    return {};
}

MemcpyValidation validateMemcpy(const Memcpy& copy)
{
    rules::MemcpyJudge judge(copy);
    // CUDA looks at no other number of an empty copy, so whatever follows that warning is only a warning.
    rules::warnOfEmptyMemcpy(judge);
    if (rules::checkMemcpyElements(judge)) {
        rules::checkMemcpyArrays(judge);
        rules::checkMemcpyLinearMemory(judge);
        rules::warnOfMemcpyNumbers(judge);
        // A wider copy may need a wider pitch.
        if (judge.canBeFixed())
            rules::checkMemcpyLinearMemory(judge);
        rules::warnOfMemcpyEnds(judge);
    }
    return judge.finish(copy);
}

std::vector<Memcpy> wholeLevelCopies(const Memcpy& copy)
{
    Memcpy unbounded = copy;
    for (MemcpyEnd& end : unbounded.ends)
        end.bufferBytes = 0;
    const size_t bytes = copiedBytes(wholeLevelCopy(copy, MemcpyApi::Driver3D));
    std::vector<Memcpy> copies;
    for (const MemcpyApi api : kMemcpyApis) {
        const Memcpy whole = wholeLevelCopy(unbounded, api);
        if (copiedBytes(whole) == bytes && validateMemcpy(whole).isValid())
            copies.push_back(whole);
    }
    return copies;
}

} // namespace tb
