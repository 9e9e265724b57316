#pragma once

#include "codegen/CopyParts.h"

namespace tb {

/// Writes the statements of a C++ copy program, for the runtime or the driver API. They are not indented. Those about
/// one part find it as `p`, and its index as `i`.
class CopyCalls {
public:
    /// One end of a call. The texts are expressions.
    struct Side {
        MemoryKind kind = MemoryKind::Pageable;
        std::string handle; ///< An array, or the address of the first byte to copy.
        std::string pitch, imageRows;
        /// Within an array: "X, Y, Z" in texels for the runtime, and in bytes and rows for the driver. Empty for 0.
        std::vector<std::string> corner;
    };
    struct Size {
        std::string rowBytes, rows, images;
        std::string width, height; ///< In texels.
    };
    struct Manner {
        bool isOnStream = false;
        bool infersDirection = false;
        bool isPeerToPeer = false;
    };
    /// A variable that holds every part.
    struct Variable {
        std::string name;
        MemoryKind kind = MemoryKind::Pageable;
    };

    /// Borrows the plan.
    CopyCalls(const CopyProgramPlan& plan, bool isDriver) : m_plan(plan), m_isDriver(isDriver) {}

    bool isDriver() const { return m_isDriver; }
    std::string pick(std::string_view runtime, std::string_view driver) const
    {
        return std::string(m_isDriver ? driver : runtime);
    }
    /// The same for a call whose result is checked, as a line.
    std::string call(std::string_view runtime, std::string_view driver) const;

    std::string allocate(const Variable& memory) const;
    std::string release(const Variable& memory) const;

    /// The whole part, or its region.
    Side sideOf(const Variable& memory, bool byRegion) const;
    std::string copyBox(const Side& target, const Side& source, const Size& size, Manner manner) const;
    /// These two loop over the parts.
    std::string copy(const Variable& target, const Variable& source, bool byRegion, Manner manner) const;
    std::string set(const Variable& target, bool byRegion) const;

private:
    std::string allocateOnHost(const Variable& memory) const;
    std::string allocateArray(const std::string& name) const;
    std::string copyRun(const Side& target, const Side& source, Manner manner) const;
    std::string runtimeBox(const Side& target, const Side& source, const Size& size, Manner manner) const;

    const CopyProgramPlan& m_plan;
    bool m_isDriver;
};

/// A loop with `body` for each part.
std::string forEachPart(std::string_view body);

} // namespace tb
