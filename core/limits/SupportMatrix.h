#pragma once

#include "base/Progress.h"
#include "device/DeviceInfo.h"
#include "model/Limits.h"

namespace tb {

class Device;

/// What a small array is asked for besides its shape and format.
struct SupportVariant {
    const char* name;
    char letter;
    Flags flags = 0;
    size_t mipLevels = 0;
};

inline constexpr std::array<SupportVariant, 6> kSupportVariants{{{"plain", 'P'},
                                                                 {"mips", 'M', 0, 2},
                                                                 {"surface", 'S', flag::kSurface},
                                                                 {"gather", 'G', flag::kGather},
                                                                 {"sparse", 'R', flag::kSparse},
                                                                 {"deferred", 'D', flag::kDeferredMapping}}};
inline constexpr std::string_view kSupportLegend = "P plain, M mipmapped, S surface, G gather, R sparse, D deferred "
                                                   "mapping. Small letters: kept in another format. ?: not known.";

struct SupportCell {
    Format format;
    Shape shape = Shape::TwoD;
    size_t variant = 0;
    std::string problem;           ///< The validator's first, or empty.
    std::optional<Support> probed; ///< The driver's answer.
    std::string notKnown; ///< A sentence on what the validator cannot tell of a case that breaks no rule, or empty.

    bool isKnown() const { return probed || notKnown.empty(); }
    bool isSupported() const { return probed ? *probed != Support::Refused : problem.empty() && notKnown.empty(); }
    bool disagrees() const { return notKnown.empty() && isSupported() != problem.empty(); }
    /// As kSupportLegend explains, or a dot.
    char letter() const;
    /// One or two sentences.
    std::string describe() const;
};

/// A cell for each legal format, shape and variant, in that order. Without a device, only the rules are asked.
Result<std::vector<SupportCell>> probeSupport(const Limits& limits, Device* device, Progress& progress);
/// "The driver and the validator agree on all 3,618 cases."
std::string summarizeSupport(const std::vector<SupportCell>& cells);

} // namespace tb
