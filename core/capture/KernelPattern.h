#pragma once

#include "base/Error.h"

#include <memory>
#include <regex.h>

namespace tb {

/// A POSIX extended expression that is looked for in kernels' demangled names. The agent compiles this too.
class KernelPattern {
public:
    static Result<KernelPattern> compile(const std::string& expression);

    bool matches(const std::string& name) const { return regexec(m_pattern.get(), name.c_str(), 0, nullptr, 0) == 0; }

private:
    std::shared_ptr<regex_t> m_pattern;
};

} // namespace tb
