#include "capture/KernelPattern.h"

#include <array>

namespace tb {

Result<KernelPattern> KernelPattern::compile(const std::string& expression)
{
    auto pattern = std::make_unique<regex_t>();
    if (const int code = regcomp(pattern.get(), expression.c_str(), REG_EXTENDED | REG_NOSUB); code != 0) {
        std::array<char, 128> reason{};
        regerror(code, pattern.get(), reason.data(), reason.size());
        return fail(ErrorKind::BadArgument, "The kernel pattern is no regular expression: {}.", reason.data());
    }
    KernelPattern compiled;
    compiled.m_pattern.reset(pattern.release(), [](regex_t* used) {
        regfree(used);
        delete used;
    });
    return compiled;
}

} // namespace tb
