#include "document/Edit.h"

#include "document/WriteBack.h"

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

Result<void> Edit::apply(Change& change) const
{
    const auto applyHeld = [this](Change& own) { return m_held->apply(own); };
    return m_onlyMoves && hidesBits(change.texture()) ? moveElements(change, applyHeld) : applyHeld(change);
}

Edit Edit::forHistory() const
{
    return m_hasStep ? *this : Edit(ForgottenEdit{name()});
}

} // namespace tb
