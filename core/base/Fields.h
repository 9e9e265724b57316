#pragma once

// A stored type has one function, `void listFields(Fields& field, T& value)` in namespace tb, which both reads and
// writes it. Numbers, text, optionals and lists need none.

#include "base/Json.h"
#include "base/JsonReader.h"
#include "base/Text.h"

namespace tb {

/// A place in a JSON value that is being read or written. A mistake ends the reading, and is reported with the path of
/// its field.
class Fields {
public:
    explicit Fields(Json& target) : m_target(&target) {}
    explicit Fields(JsonField source) : m_source(std::move(source)) {}

    bool isReading() const { return m_target == nullptr; }
    /// Only while reading.
    const JsonField& source() const { return *m_source; }
    /// True while reading an object that has this field, and not as null.
    bool has(const char* key) const;
    /// While reading, the field must exist. While writing, the place lasts until the next one is taken from this.
    Fields at(std::string_view key);

    /// A field that is missing or null keeps its value, so that later releases can add fields.
    template <class T>
    void operator()(const char* key, T& value)
    {
        writeIf(true, key, value);
    }
    /// The same for a field that is written only where it says something.
    template <class T>
    void writeIf(bool isWritten, const char* key, T& value)
    {
        if (isReading() ? has(key) : isWritten)
            required(key, value);
    }
    template <class T>
    void required(const char* key, T& value)
    {
        at(key).visit(value);
    }
    /// A field for other programs, which follows from the rest and is not read back.
    void derived(const char* key, const Json& value);
    /// Writes `current`, and returns the version that is read. A later one is an UnsupportedFile, in whose message
    /// `subject` is "It" or "The profile".
    int version(const char* key, int current, std::string_view subject = "It");
    /// While reading, refuses the field unless `holds`. `why` is whole sentences.
    void check(bool holds, const char* key, std::string_view why) const;

    /// Stores the value as the text that `name` gives, and that `parse` turns into a Result.
    template <class T, class Name, class Parse>
    void asText(T& value, const Name& name, const Parse& parse)
    {
        if (isReading())
            value = m_source->parsed(parse);
        else
            *m_target = name(value);
    }
    /// The same for an enumeration that `names` lists in order.
    template <class Enum>
    void asName(Enum& value, std::span<const char* const> names)
    {
        value = static_cast<Enum>(choice(static_cast<size_t>(value), names));
    }

    template <class T>
    void visit(T& value)
    {
        if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
            if (isReading())
                value = m_source->get<T>();
            else
                *m_target = value;
        } else if constexpr (requires { listFields(*this, value); }) {
            listFields(*this, value);
        } else if constexpr (requires { value.has_value(); }) {
            if (isReading())
                value = typename T::value_type{};
            if (value)
                visit(*value);
        } else {
            if constexpr (requires { value.resize(0); })
                value.resize(beginList(value.size()));
            for (size_t index = 0; index < value.size(); ++index)
                item(index).visit(value[index]);
        }
    }

private:
    size_t choice(size_t index, std::span<const char* const> names);
    /// Returns the count of items, which is `count` while writing.
    size_t beginList(size_t count);
    Fields item(size_t index);

    Json* m_target = nullptr;
    std::optional<JsonField> m_source;
};

template <class T>
Json fieldsToJson(T value)
{
    Json json;
    Fields fields(json);
    fields.visit(value);
    return json;
}

/// Fails as visitJson() does.
template <class T>
Result<T> fieldsFromJson(std::string_view text)
{
    T value{};
    TB_TRY(visitJson(text, [&](const JsonField& root) { Fields{root}.visit(value); }));
    return value;
}

} // namespace tb
