#pragma once

#include "model/Tags.h"

namespace tb {

class Fields;

/// Tags as fields of an array's description, and of the command line's answers. Their source is not among them. Fields
/// that are missing follow from the others and the format, as they do in version 1, which has fewer.
void listTagFields(Fields& field, Tags& tags, Format format);

} // namespace tb
