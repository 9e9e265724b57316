#pragma once

#include "app/cli/Invocation.h"

namespace tb::cli {

Options eachOption();

/// Runs the verb `single` for each input, as if that had been the command's only one. Fails like the first file that
/// has failed, after all have been tried.
Result<Answer> runForEach(Invocation& invocation, Result<Answer> (*single)(Invocation&));

} // namespace tb::cli
