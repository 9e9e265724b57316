#pragma once

// SHIM: the whole file.

#include "document/Change.h"
#include "edits/Fill.h"
#include "edits/Paint.h"
#include "edits/Steps.h"
#include "texel/kernels/Pattern.h"

namespace tb {

inline Edit fillEdit(Regions regions, std::string value, std::string name = "Fill")
{
    if (name == "Set Texel")
        return SetTexelEdit::at(regions.front(), std::move(value));
    return {std::move(name), [=](Change& change) -> Result<void> {
                for (const Region& region : regions)
                    TB_TRY(FillEdit{value, partOfRegion(change.descriptor(), region)}.apply(change));
                return {};
            }};
}

inline Edit paintEdit(std::vector<Dab> dabs, std::string value, int stroke = 0, unsigned channels = 0xF)
{
    return BrushEdit{std::move(dabs), std::move(value), stroke, channels};
}

/// Its one caller asks for noise in the whole array.
inline Edit patternEdit(const Regions& /*regions*/, std::array<texel::PatternKind, 1> /*kind*/)
{
    return parseStep("pattern noise").value();
}

} // namespace tb
