#pragma once

// The model's small values, which are stored as their names.

#include "base/Fields.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Tags.h"

namespace tb {

inline void listFields(Fields& field, Shape& value)
{
    field.asText(value, shapeName, parseShape);
}

inline void listFields(Fields& field, Format& value)
{
    field.asText(value, std::mem_fn(&Format::name), [](std::string_view text) { return parseFormat(text); });
}

inline void listFields(Fields& field, Content& value)
{
    field.asText(value, contentName, parseContent);
}

inline void listFields(Fields& field, Alpha& value)
{
    field.asText(value, alphaName, parseAlpha);
}

inline void listFields(Fields& field, texel::Transfer& value)
{
    field.asText(value, transferName, parseTransfer);
}

inline void listFields(Fields& field, YuvMatrix& value)
{
    field.asText(value, yuvMatrixName, parseYuvMatrix);
}

inline void listFields(Fields& field, YuvRange& value)
{
    field.asText(value, yuvRangeName, parseYuvRange);
}

} // namespace tb
