#pragma once

#include "app/cli/Verb.h"
#include "import/ImportRequest.h"
#include "model/Validation.h"

namespace tb::cli {

/// A descriptor as the user described it.
struct Question {
    Descriptor descriptor;
    std::optional<Shape> intended;
    std::optional<Problem> channelDescProblem;
};

/// Of the size, layers and flags that are given. Fails where the shape has other axes than those.
Result<Descriptor> descriptorOfShape(const ImportRequest& given, Shape shape, Format format);

/// The descriptor options, and the forms that the driver and the runtime have for them.
Options questionOptions();
/// Those of them that inputOptions() lacks.
Options apiDescriptorOptions();
Result<Question> readQuestion(const Arguments& arguments);

} // namespace tb::cli
