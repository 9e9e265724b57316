#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace tb {

/// A JSON value to be written, which keeps its fields in the order they were added. It stands in for the JSON library's
/// type, which costs every file that uses it many seconds of compilation. JsonReader.h is for reading.
class Json {
public:
    Json(std::nullptr_t null = nullptr);
    Json(const char* text);
    Json(std::string_view text);
    Json(const std::string& text);
    /// An object where each item is a key and a value, as in {{"x", 1}, {"y", 2}}, and otherwise a list.
    Json(std::initializer_list<Json> items);

    /// A number that is not finite becomes null.
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Json(Number number) : Json()
    {
        if constexpr (std::same_as<Number, bool>)
            m_text = number ? "true" : "false";
        else if constexpr (std::is_integral_v<Number>)
            m_text = std::to_string(number);
        else
            setReal(number);
    }
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json())
    {
    }
    template <std::ranges::sized_range List>
        requires(!std::convertible_to<const List&, std::string_view>)
    Json(const List& items) : Json(array())
    {
        for (const auto& item : items)
            push_back(Json(item));
    }

    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    static Json array();
    static Json object();

    /// Adds the field, as null, if it is missing. The reference lasts until the next field is added.
    Json& operator[](std::string_view key);
    /// Adds the fields of `other`, in the place of those with the same keys.
    void update(const Json& other);
    void erase(std::string_view key);
    /// Turns null into a list. Returns the new item.
    Json& push_back(Json item); // NOLINT(readability-identifier-naming): as containers name it
    size_t size() const { return m_items.size(); }
    bool isNull() const { return m_kind == Kind::Literal && m_text.empty(); }

    /// On one line where `indent` is 0. Bytes that are not UTF-8 become U+FFFD.
    std::string dump(size_t indent = 0, bool asAscii = false) const;

private:
    enum class Kind : std::uint8_t { Literal, Text, List, Object };

    void setReal(double number);
    void append(std::string& out, size_t indent, size_t depth, bool asAscii) const;

    Kind m_kind = Kind::Literal;
    std::string m_text; ///< Or a literal as it is written. Empty for null.
    std::vector<Json> m_items;
    std::vector<std::string> m_keys; ///< One for each item of an object.
};

} // namespace tb
