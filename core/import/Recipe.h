#pragma once

#include "document/Texture.h"
#include "import/ArraySource.h"

#include <variant>

namespace tb {

/// Makes an array on any device, with the same bits on each. It is how an array was opened, kept so that the array can
/// be verified against its source later.
class Recipe {
public:
    template <std::invocable<Device&, Progress&> Make>
        requires(!std::same_as<Make, Recipe>)
    Recipe(Make make, std::optional<ArraySource> origin = std::nullopt)
        : m_make(std::move(make)), m_origin(std::move(origin))
    {
    }

    Result<LoadedArray> operator()(Device& device, Progress& progress) const { return m_make(device, progress); }
    /// Empty where the recipe holds texels itself, as that of a pasted array does.
    const std::optional<ArraySource>& origin() const { return m_origin; }

    /// That of the origin's files when they were read or written, where withFingerprint() has taken it.
    std::optional<std::uint64_t> fingerprint;

private:
    std::function<Result<LoadedArray>(Device&, Progress&)> m_make;
    std::optional<ArraySource> m_origin;
};

inline Recipe recipeFor(const ArraySource& source)
{
    return {std::bind_front(loadArray, source), source};
}
inline Recipe importRecipe(const ImportRequest& request)
{
    return recipeFor(request);
}
inline Recipe sampleRecipe(Sample sample)
{
    return recipeFor(sample);
}
inline Recipe emptyArrayRecipe(const Descriptor& descriptor, const Tags& tags)
{
    return recipeFor(ArrayDescription{descriptor, tags});
}
inline Recipe withFingerprint(Recipe recipe)
{
    if (const std::optional<ArraySource>& origin = recipe.origin())
        recipe.fingerprint = fingerprintOf(*origin);
    return recipe;
}

} // namespace tb
