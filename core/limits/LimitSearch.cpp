#include "limits/LimitSearch.h"

#include "base/Text.h"

#include <algorithm>
#include <cctype>

namespace tb {
namespace {

std::string searchKey(std::string_view text)
{
    std::string key = toLower(text);
    std::erase(key, '_');
    return key;
}

/// Keeps an index that is a number, without its spaces. One such as [i] stands for every element.
std::string withPlainIndices(std::string text)
{
    for (size_t open = text.find('['); open != std::string::npos; open = text.find('[', open + 1)) {
        const size_t close = std::min(text.find(']', open), text.size());
        const std::optional<size_t> index = parseUnsigned(trimmed(text.substr(open + 1, close - open - 1)));
        text.replace(open, close - open + 1, index ? fmt::format("[{}] ", *index) : " ");
    }
    return text;
}

/// Without what stands before a member, as in "prop.", "props->" and "cudaDeviceProp::".
std::string memberName(const std::string& word)
{
    const size_t mark = word.find_last_of(".>:");
    const bool isMember = mark != std::string::npos && std::isalpha(static_cast<unsigned char>(word[mark + 1])) != 0;
    return isMember ? word.substr(mark + 1) : word.substr(0, word.find_last_not_of(".:") + 1);
}

/// An array's name also stands for each of its elements.
bool isWholeName(const std::string& key, std::string_view name)
{
    return key == searchKey(name) || key == searchKey(name.substr(0, name.find('[')));
}

bool isWholeNameOf(const std::string& key, const AttributeNames& names)
{
    return isWholeName(key, names.attribute) || isWholeName(key, names.driver) || isWholeName(key, names.runtime) ||
           isWholeName(key, names.property);
}

bool holdsAllParts(std::string_view text, const std::vector<std::string>& parts)
{
    const std::string key = searchKey(text);
    return std::ranges::all_of(parts, [&](const std::string& part) { return key.find(part) != std::string::npos; });
}

} // namespace

LimitSearch::LimitSearch(std::string_view query) : m_query(trimmed(query))
{
    for (const std::string& word : split(withPlainIndices(m_query), " \t\r\n,;()=<&*`'\"")) {
        const std::string key = searchKey(memberName(word));
        if (key.empty())
            continue;
        const bool isWhole = std::ranges::any_of(
            knownAttributeNames(), [&](const AttributeNames& names) { return isWholeNameOf(key, names); });
        (isWhole ? m_wholeNames : m_parts).push_back(key);
    }
    if (!m_wholeNames.empty() && m_query.find_first_of("(;=<>") != std::string::npos)
        m_parts.clear();
}

bool LimitSearch::finds(const AttributeNames& names, std::string_view caption) const
{
    const auto isNamed = [&](const std::string& key) { return isWholeNameOf(key, names); };
    return (m_wholeNames.empty() || std::ranges::any_of(m_wholeNames, isNamed)) &&
           holdsAllParts(
               fmt::format("{} {} {} {} {}", names.attribute, names.driver, names.runtime, names.property, caption),
               m_parts);
}

std::string LimitSearch::spellingFound(const AttributeNames& names) const
{
    for (const std::string* name : {&names.attribute, &names.property, &names.runtime}) {
        const auto isNamed = [&](const std::string& key) { return isWholeName(key, *name); };
        if (m_wholeNames.empty() ? holdsAllParts(*name, m_parts) : std::ranges::any_of(m_wholeNames, isNamed))
            return *name;
    }
    return names.attribute;
}

std::string LimitSearch::nothingFoundText(const Limits& limits) const
{
    std::vector<std::string> lacking;
    for (const AttributeNames& names : knownAttributeNames()) {
        if (finds(names))
            lacking.push_back(names.driver);
    }
    const std::string nothing = fmt::format("No limit matches \"{}\".", m_query);
    if (lacking.empty())
        return nothing + " Try fewer words, or a name such as maxTexture3D or cudaDevAttrMaxTexture3DWidth.";
    if (limits.isPublished)
        return fmt::format("{} The published limits of {} leave out {}.", nothing, limits.name,
                           joinAsSentence(lacking, 3));
    return fmt::format("{} {} does not report {}.", nothing, limits.name, joinAsSentence(lacking, 3));
}

} // namespace tb
