#include "limits/SupportMatrix.h"

#include "device/Device.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb {

char SupportCell::letter() const
{
    const char own = kSupportVariants[variant].letter;
    if (probed == Support::StandIn)
        return static_cast<char>(std::tolower(own));
    if (!isKnown())
        return '?';
    return isSupported() ? own : '.';
}

std::string SupportCell::describe() const
{
    const std::string subject =
        fmt::format("{} {}, {}", shapeName(shape), format.name(), kSupportVariants[variant].name);
    if (disagrees())
        return problem.empty() ? subject + ": the validator accepts it, and the driver refuses it."
                               : fmt::format("{}: the driver accepts it, and the validator says: {}", subject, problem);
    if (probed == Support::StandIn)
        return subject + ": the device lacks the format, so integers hold its bits.";
    if (!isKnown())
        return fmt::format("{}: {}", subject, notKnown);
    if (problem.empty())
        return subject + (isSupported() ? ": supported." : ": the driver refuses it.");
    return fmt::format("{}: {}", subject, problem);
}

Result<std::vector<SupportCell>> probeSupport(const Limits& limits, Device* device, Progress& progress)
{
    progress.beginStage("Asking the driver");
    std::vector<SupportCell> cells;
    for (const Format format : legalFormats()) {
        TB_TRY(progress.advance(static_cast<double>(cells.size()),
                                static_cast<double>(legalFormats().size() * kShapes.size() * kSupportVariants.size())));
        for (const Shape shape : kShapes) {
            for (size_t index = 0; index < kSupportVariants.size(); ++index) {
                const SupportVariant& variant = kSupportVariants[index];
                const Descriptor descriptor =
                    Descriptor::of(shape, {32, 32, 4}, 2, format, variant.flags, variant.mipLevels);
                const Validation validation = validate(descriptor, limits);
                // The driver has no field for the flags or levels of memory that is not an array.
                const bool canAsk = device != nullptr && (!isInLinearMemory(shape) || (index == 0 && !format.isYuv()));
                cells.push_back({format, shape, index, validation.isValid() ? "" : validation.problems.front().message,
                                 canAsk ? device->probe(descriptor) : std::nullopt,
                                 validation.isValid() ? notKnownText(validation) : ""});
            }
        }
    }
    return cells;
}

std::string summarizeSupport(const std::vector<SupportCell>& cells)
{
    const auto asked = std::ranges::count_if(cells, [](const SupportCell& cell) { return cell.probed.has_value(); });
    const auto differing = std::ranges::count_if(cells, &SupportCell::disagrees);
    if (asked == 0)
        return "By the validator's rules: there is no driver to ask.";
    return differing == 0 ? fmt::format("The driver and the validator agree on all {} cases that were probed.", asked)
                          : fmt::format("The driver and the validator disagree on {} of the {} cases that were probed.",
                                        differing, asked);
}

} // namespace tb
