#pragma once

#include "document/Texture.h"
#include "io/ArrayDescription.h"
#include "workflows/import/ImportRequest.h"

#include <variant>

namespace tb {

struct Made {
    Texture texture;
    Notes notes;
};

/// Arrays that the app generates, for trying it without a file.
enum class Sample : std::uint8_t { LabelledCubemap, Volume, LayeredRamp };
inline constexpr std::array kSamples{Sample::LabelledCubemap, Sample::Volume, Sample::LayeredRamp};

/// What a recipe does, as data that can be stored: it loads files, generates a sample, or makes a zeroed array.
using Origin = std::variant<ImportRequest, Sample, ArrayDescription>;

/// Makes an array on any device, with the same bits on each. It is how an array was opened, kept so that the array can
/// be verified against its source later.
class Recipe {
public:
    template <std::invocable<Device&, Progress&> Make>
        requires(!std::same_as<Make, Recipe>)
    Recipe(Make make, std::optional<Origin> origin = std::nullopt)
        : m_make(std::move(make)), m_origin(std::move(origin))
    {
    }

    Result<Made> operator()(Device& device, Progress& progress) const { return m_make(device, progress); }
    /// Empty where the recipe holds texels itself, as that of a pasted array does.
    const std::optional<Origin>& origin() const { return m_origin; }

    /// That of the origin's files when they were read or written, where withFingerprint() has taken it.
    std::optional<std::uint64_t> fingerprint;

private:
    std::function<Result<Made>(Device&, Progress&)> m_make;
    std::optional<Origin> m_origin;
};

/// A zeroed array.
inline Recipe emptyArrayRecipe(const Descriptor& descriptor, const Tags& tags)
{
    const auto make = [=](Device& device, Progress& /*progress*/) {
        return device.create(descriptor).map([&](ArrayPtr array) { return Made{{std::move(array), tags}, {}}; });
    };
    return {make, ArrayDescription{descriptor, tags}};
}

} // namespace tb
