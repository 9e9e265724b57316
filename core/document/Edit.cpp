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

} // namespace

Edit Edit::forHistory() const
{
    return m_hasStep ? *this : Edit(ForgottenEdit{name()});
}

} // namespace tb
