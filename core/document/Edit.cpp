#include "document/Edit.h"

namespace tb {
namespace {

struct ForgottenEdit {
    std::string title;

    std::string name() const { return title; }
    Result<void> apply(Change& /*change*/) const
    {
        return fail(ErrorKind::BadArgument, "{} cannot be repeated: the history does not keep what it read.", title);
    }
};

// SHIM
struct FunctionEdit {
    std::string title;
    std::function<Result<void>(Change&)> apply;

    std::string name() const { return title; }
};

} // namespace

// SHIM
Edit::Edit(std::string text, std::function<Result<void>(Change&)> function)
    : Edit(FunctionEdit{std::move(text), std::move(function)})
{
}

Edit Edit::forHistory() const
{
    return m_hasStep ? *this : Edit(ForgottenEdit{name()});
}

} // namespace tb
