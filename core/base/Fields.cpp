#include "base/Fields.h"

namespace tb {

bool Fields::has(const char* key) const
{
    return isReading() && m_source->contains(key);
}

Fields Fields::at(std::string_view key)
{
    return isReading() ? Fields(m_source->at(std::string(key))) : Fields((*m_target)[key]);
}

void Fields::derived(const char* key, const Json& value)
{
    if (!isReading())
        (*m_target)[key] = value;
}

int Fields::version(const char* key, int current, std::string_view subject)
{
    int found = current;
    required(key, found);
    if (found > current)
        JsonField::refuseAsUnsupported(fmt::format(
            "{} has version {}, and this Texelbench reads version {}. Update Texelbench.", subject, found, current));
    return found;
}

void Fields::check(bool holds, const char* key, std::string_view why) const
{
    if (isReading() && !holds)
        m_source->at(key).refuse(why);
}

size_t Fields::choice(size_t index, std::span<const char* const> names)
{
    if (isReading())
        return m_source->parsed([&](std::string_view text) { return parseChoice(text, names); });
    *m_target = names[index];
    return index;
}

size_t Fields::beginList(size_t count)
{
    if (isReading())
        return m_source->items().size();
    *m_target = Json::array();
    return count;
}

Fields Fields::item(size_t index)
{
    return isReading() ? Fields(m_source->at(index)) : Fields(m_target->push_back(Json()));
}

} // namespace tb
