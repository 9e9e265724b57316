#pragma once

#include "app/cli/Verb.h"
#include "model/Validation.h"

namespace tb::cli {

/// A descriptor as the user described it.
struct Question {
    Descriptor descriptor;
    std::optional<Shape> intended;
    std::optional<Problem> channelDescProblem;
};

/// The descriptor options, and the forms that the driver and the runtime have for them.
Options questionOptions();
/// Those of them that inputOptions() lacks.
Options apiDescriptorOptions();
Result<Question> readQuestion(const Arguments& arguments);

} // namespace tb::cli
