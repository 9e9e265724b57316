#pragma once

#include "live/LiveEvents.h"

namespace tb::live {

/// Gives each name of each program a resource. A program takes over the resource of one that had ended before it began,
/// so that a script that is run again updates the same arrays. Programs that overlap get one each.
class ResourceNames {
public:
    /// Programs have rising ids.
    void noteEnded(size_t program, size_t lastProgram) { m_ends.emplace(program, lastProgram); }
    /// Sets the resource, the title, and whether it begins a run. Returns whether the name is new to the program.
    bool place(const LiveProgram& program, Shown& shown);

private:
    struct Resource {
        size_t number = 0;
        size_t owner = 0;
        size_t run = 0;
    };

    /// By the name and the program's label.
    std::map<std::pair<std::string, std::string>, std::vector<Resource>> m_resources;
    std::map<size_t, size_t> m_ends; ///< For a program that has ended, the last one that had begun by then.
    size_t m_count = 0;
};

} // namespace tb::live
