#include "live/ResourceNames.h"

#include "base/Text.h"

namespace tb::live {

bool ResourceNames::place(const LiveProgram& program, Shown& shown)
{
    std::vector<Resource>& alike = m_resources[{shown.name, program.label}];
    auto resource = std::ranges::find(alike, program.id, &Resource::owner);
    const bool isNew = resource == alike.end();
    if (isNew)
        resource = std::ranges::find_if(alike, [&](const Resource& each) {
            return m_ends.contains(each.owner) && m_ends[each.owner] < program.id;
        });
    if (resource == alike.end())
        resource = alike.insert(resource, {m_count++});
    resource->owner = program.id;
    shown.beginsRun = std::exchange(resource->run, program.run) != program.run;
    shown.run = program.run;

    std::vector<std::string> marks;
    if (!program.label.empty())
        marks.push_back(program.label);
    if (resource != alike.begin())
        marks.push_back(fmt::format("process {}", program.process));
    shown.resource = resource->number;
    shown.process = program.process;
    shown.title = (shown.name.empty() ? "unnamed" : printable(shown.name)) +
                  (marks.empty() ? "" : " (" + join(marks, ", ") + ")");
    return isNew;
}

} // namespace tb::live
