#pragma once

#include "base/Stopwatch.h"
#include "engine/Engine.h"
#include "engine/JobContext.h"

namespace tb {

/// Draws the first image of an array while the rest loads, and reports it as a PartlyLoaded. It draws again when more
/// of that image has come, at most five times a second, so a quick load is not drawn at all.
class FirstPicture {
public:
    /// Borrows the context.
    FirstPicture(JobContext& context, std::string name) : m_context(context), m_name(std::move(name)) {}

    /// For each region of the first level that has got its texels.
    void noteLoaded(const Texture& texture, const Region& region);

private:
    Result<void> draw(const Texture& texture);

    JobContext& m_context;
    std::string m_name;
    std::optional<Region> m_toned; ///< The first part to come of the lowest image so far. Its values choose the tone.
    bool m_isDrawn = false;
    Stopwatch m_sinceDrawn;
};

} // namespace tb
