#pragma once

#include "model/MemcpyText.h"
#include "model/MemcpyValidation.h"

namespace tb::rules {

struct MemcpyChange {
    MemcpyField field;
    size_t value;
};

using MemcpyChanges = std::vector<MemcpyChange>;

/// Collects what the rules find. It makes each finding's changes at once, so that the next rule sees a copy without
/// that mistake, and adds them to the finding's fix: "Set Height to 128."
class MemcpyJudge {
public:
    explicit MemcpyJudge(const Memcpy& given) : m_copy(given) {}

    const Memcpy& copy() const { return m_copy; }
    /// In cuMemcpy3D's numbers.
    Memcpy bytes() const { return asDriver3D(m_copy); }
    bool countsTexels() const { return m_copy.api == MemcpyApi::Runtime3D; }
    bool canBeFixed() const { return m_canBeFixed; }

    std::string name(MemcpyField field) const { return memcpyFieldName(m_copy, field); }
    std::string unit(MemcpyField field) const { return memcpyFieldUnit(m_copy, field); }
    std::string endName(size_t end) const { return memcpyEndName(m_copy, end); }
    /// "Height is 512".
    std::string stated(MemcpyField field) const;

    /// Without changes, no number can mend it. After a warning's changes it is a warning, since the user's own numbers
    /// do not have it.
    void refuse(Problem problem, const MemcpyChanges& changes = {});
    /// The changes must keep the copy within its arrays.
    void warn(Problem problem, const MemcpyChanges& changes = {});
    MemcpyValidation finish(const Memcpy& given);

private:
    Problem withFix(Problem problem, const MemcpyChanges& changes);

    Memcpy m_copy;
    MemcpyValidation m_result;
    bool m_canBeFixed = true;
    bool m_hasFollowedWarning = false;
};

// In the order in which they run. Each relies on the changes of those before it.
void warnOfEmptyMemcpy(MemcpyJudge& judge);
/// False if the call cannot copy between these two arrays at all.
bool checkMemcpyElements(MemcpyJudge& judge);
void checkMemcpyArrays(MemcpyJudge& judge);
void checkMemcpyLinearMemory(MemcpyJudge& judge);
void warnOfMemcpyNumbers(MemcpyJudge& judge);
void warnOfMemcpyEnds(MemcpyJudge& judge);

} // namespace tb::rules
