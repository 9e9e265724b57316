#pragma once

#include "limits/AttributeNames.h"
#include "model/Limits.h"

namespace tb {

/// Finds limits by what people type or paste. Letter case and underscores do not count.
///
/// A word that is a whole name, such as `prop.maxTexture3D[1]`, finds that limit alone, and several such words find
/// each of theirs. Every other word must be part of a name or of the caption. In a line of code, only whole names
/// count.
class LimitSearch {
public:
    explicit LimitSearch(std::string_view query);

    /// `caption` is other text that the user sees with the limit.
    bool finds(const AttributeNames& names, std::string_view caption = {}) const;
    /// The one of its names that was searched for; otherwise the attribute.
    std::string spellingFound(const AttributeNames& names) const;
    /// Says that none of these limits was found, and names what was asked for where they lack it.
    std::string nothingFoundText(const Limits& limits) const;

private:
    std::string m_query;
    std::vector<std::string> m_wholeNames;
    std::vector<std::string> m_parts;
};

} // namespace tb
