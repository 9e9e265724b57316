#include "limits/SizeReport.h"

namespace tb {

Result<SizeReport> reportSizes(const SizeQuestions& asked, const Limits& limits, Device* device)
{
    const Room room = TB_TRY(Room::of(limits, device));
    const auto asList = [](const LargestArray& first) { return std::vector{first}; };
    SizeReport report;
    for (const SizeQuestion& question : asked.questions)
        report.sizes.emplace_back(question.shape, asked.questions.size() == 1 ? solveSizes(question, room)
                                                                              : solveSize(question, room).map(asList));
    if (asked.array)
        report.more = findMoreLayers(*asked.array, asked.isArrayInRoom, room);
    return report;
}

} // namespace tb
