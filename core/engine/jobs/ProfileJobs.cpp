#include "engine/jobs/ProfileJobs.h"

#include "engine/JobContext.h"

namespace tb {

Result<ProfileChannels> ReadProfile::run(JobContext& context) const
{
    const Texture& texture = context.texture();
    const auto* line = std::get_if<ProfileLine>(&along);
    if (line == nullptr && !texture.tensor)
        return fail(ErrorKind::BadArgument, "The array no longer shows a tensor.");
    ProfileChannels channels = TB_TRY(line != nullptr ? measureLine(texture, *line, context.device, context.progress)
                                                      : measureRun(*texture.tensor, std::get<ElementRun>(along)));
    for (ProfileChannel& channel : channels) {
        size_t kept = 0;
        for (size_t sample = 0; sample < channel.values.size(); sample += every)
            channel.values[kept++] = channel.values[sample];
        channel.values.resize(kept);
    }
    return channels;
}

} // namespace tb
