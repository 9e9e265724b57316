#include "model/Omissions.h"

#include "base/Text.h"

#include <algorithm>

namespace tb {

std::vector<Omission> missingValues(const Tags& tags)
{
    std::vector<Omission> missing;
    std::ranges::copy_if(tags.source.omitted, std::back_inserter(missing),
                         [](const Omission& omission) { return !omission.remedy.empty(); });
    return missing;
}

Result<void> checkWhole(const Tags& tags)
{
    for (const Omission& omission : missingValues(tags)) {
        if (omission.kind < Omission::Kind::Layers)
            return fail(ErrorKind::UnsupportedFile, omission.remedy, "The input also has {}, which the array lacks.",
                        omission.what);
    }
    return {};
}

std::string omissionsText(const Tags& tags)
{
    std::vector<std::string> parts;
    std::ranges::transform(missingValues(tags), std::back_inserter(parts), &Omission::what);
    return parts.empty() ? "" : fmt::format("The file also has {}.", joinAsSentence(parts));
}

} // namespace tb
