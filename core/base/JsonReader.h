#pragma once

#include "base/Error.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <limits>
#include <vector>

namespace tb {

/// A value within a JSON text, valid during visitJson(). Where it is not what is asked for, a method ends the reading
/// by an exception, which visitJson() turns into an error that names the field.
class JsonField {
public:
    JsonField(const nlohmann::json& value, std::string path) : m_value(&value), m_path(std::move(path)) {}

    bool hasKey(const std::string& key) const;
    /// False also for null.
    bool contains(const std::string& key) const;
    JsonField at(const std::string& key) const;
    JsonField at(size_t index) const;
    std::vector<JsonField> items() const;
    std::vector<std::string> keys() const;
    bool isText() const;
    std::string dump() const;

    /// Text, a truth value, or a number that T holds. A number may be in quotes, and a whole one may end in ".0".
    template <class T>
    T get() const
    {
        if constexpr (std::same_as<T, std::string>)
            return text();
        else if constexpr (std::same_as<T, bool>)
            return truth();
        else if constexpr (std::is_floating_point_v<T>)
            return static_cast<T>(real(std::numeric_limits<T>::max()));
        else if constexpr (std::is_signed_v<T>)
            return static_cast<T>(integer(std::numeric_limits<T>::max()));
        else
            return static_cast<T>(count(0, std::numeric_limits<T>::max()));
    }
    std::uint64_t count(std::uint64_t least, std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

    /// What `parse`, which returns a Result, makes of this text.
    template <class Parse>
    auto parsed(const Parse& parse) const
    {
        return checked(parse(text()));
    }

    /// Blames an error on this field.
    template <class T>
    T checked(Result<T> result) const
    {
        if (!result)
            refuse(result.error().cause);
        return std::move(*result);
    }
    /// `why` is whole sentences.
    [[noreturn]] void refuse(std::string_view why) const;

    /// Ends the reading with an UnsupportedFile that names no field.
    [[noreturn]] static void refuseAsUnsupported(const std::string& why);

private:
    std::string text() const;
    bool truth() const;
    double real(double largest) const;
    std::int64_t integer(std::int64_t largest) const;
    [[noreturn]] void expected(std::string_view what) const;

    const nlohmann::json* m_value;
    std::string m_path; ///< As in "results[2].bytes". Empty for the whole text.
};

/// Hands `read` the whole of a JSON text, which may have comments. A mistake is a DamagedFile that names the line or
/// the field; the caller names the file.
Result<void> visitJson(std::string_view text, const std::function<void(const JsonField&)>& read);

} // namespace tb
