#include "base/Json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

std::string quotedForJson(const std::string& text, bool asAscii)
{
    return nlohmann::json(text).dump(-1, ' ', asAscii, nlohmann::json::error_handler_t::replace);
}

} // namespace

Json::Json(std::nullptr_t /*null*/) {}
Json::Json(const char* text) : Json(std::string_view(text)) {}
Json::Json(std::string_view text) : m_kind(Kind::Text), m_text(text) {}
Json::Json(const std::string& text) : Json(std::string_view(text)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json::Json(std::initializer_list<Json> items) : m_kind(Kind::List)
{
    const bool isObject = std::ranges::all_of(items, [](const Json& item) {
        return item.m_kind == Kind::List && item.size() == 2 && item.m_items[0].m_kind == Kind::Text;
    });
    for (const Json& item : items) {
        if (isObject)
            (*this)[item.m_items[0].m_text] = item.m_items[1];
        else
            push_back(item);
    }
}

Json Json::array()
{
    Json json;
    json.m_kind = Kind::List;
    return json;
}

Json Json::object()
{
    Json json;
    json.m_kind = Kind::Object;
    return json;
}

void Json::setReal(double number)
{
    if (std::isfinite(number))
        m_text = nlohmann::json(number).dump();
}

Json& Json::operator[](std::string_view key)
{
    m_kind = Kind::Object;
    if (const auto found = std::ranges::find(m_keys, key); found != m_keys.end())
        return m_items[found - m_keys.begin()];
    m_keys.emplace_back(key);
    return m_items.emplace_back();
}

void Json::update(const Json& other)
{
    for (size_t index = 0; index < other.m_keys.size(); ++index)
        (*this)[other.m_keys[index]] = other.m_items[index];
}

void Json::erase(std::string_view key)
{
    if (const auto found = std::ranges::find(m_keys, key); found != m_keys.end()) {
        m_items.erase(m_items.begin() + (found - m_keys.begin()));
        m_keys.erase(found);
    }
}

Json& Json::push_back(Json item) // NOLINT(readability-identifier-naming)
{
    m_kind = Kind::List;
    return m_items.emplace_back(std::move(item));
}

std::string Json::dump(size_t indent, bool asAscii) const
{
    std::string out;
    append(out, indent, 0, asAscii);
    return out;
}

void Json::append(std::string& out, size_t indent, size_t depth, bool asAscii) const
{
    if (m_kind == Kind::Literal || m_kind == Kind::Text) {
        out += m_kind == Kind::Text ? quotedForJson(m_text, asAscii) : (isNull() ? "null" : m_text);
        return;
    }
    const auto startLine = [&](size_t level) {
        if (indent > 0 && !m_items.empty())
            out.append("\n").append(indent * level, ' ');
    };
    out += m_kind == Kind::Object ? '{' : '[';
    for (size_t index = 0; index < m_items.size(); ++index) {
        out += index > 0 ? "," : "";
        startLine(depth + 1);
        if (m_kind == Kind::Object)
            out.append(quotedForJson(m_keys[index], asAscii)).append(indent > 0 ? ": " : ":");
        m_items[index].append(out, indent, depth + 1, asAscii);
    }
    startLine(depth);
    out += m_kind == Kind::Object ? '}' : ']';
}

} // namespace tb
