#include "live/ResourceNames.h"

#include "base/Text.h"

namespace tb::live {

void ResourceNames::place(const LiveProgram& program, Shown& shown)
{
    std::vector<Resource>& alike = m_resources[{shown.name, program.label}];
    auto resource = std::ranges::find(alike, program.id, &Resource::owner);
    shown.beginsRun = resource == alike.end();
    if (shown.beginsRun)
        resource = std::ranges::find_if(alike, [&](const Resource& each) {
            return m_ends.contains(each.owner) && m_ends[each.owner] < program.id;
        });
    if (resource == alike.end())
        resource = alike.insert(resource, {m_count++});
    resource->owner = program.id;

    std::vector<std::string> marks;
    if (!program.label.empty())
        marks.push_back(program.label);
    if (resource != alike.begin())
        marks.push_back(fmt::format("process {}", program.process));
    shown.resource = resource->number;
    shown.process = program.process;
    shown.title = printable(shown.name) + (marks.empty() ? "" : " (" + join(marks, ", ") + ")");
}

} // namespace tb::live
