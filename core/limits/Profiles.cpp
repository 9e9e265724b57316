#include "limits/Profiles.h"

#include "base/Checked.h"
#include "base/Text.h"
#include "io/InputFile.h"
#include "model/Profile.h"
#include "model/PublishedProfiles.h"

namespace tb {

Result<Limits> readProfile(const std::string& name)
{
    std::error_code ignored;
    const Path path = name;
    const bool isFile = path.has_parent_path() || toLower(name).ends_with(".json") ||
                        (is_regular_file(path, ignored) && toLower(name) != "h100");
    if (isFile)
        return attempting(fmt::format("read the profile {}", name), readTextFile(path, kMiB).and_then(profileFromJson));
    if (std::optional<Limits> builtIn = findBuiltInProfile(name))
        return *std::move(builtIn);
    return fail(ErrorKind::UnreadableFile, "There is no file or built-in profile named \"{}\". {}", name,
                builtInProfilesText());
}

std::string profileTitle(const Limits& limits)
{
    return limits.isPublished ? limits.name + " (published limits)" : limits.name;
}

} // namespace tb
