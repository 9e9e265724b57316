#include "base/JsonReader.h"

#include "base/Text.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

namespace tb {
namespace {

struct FieldMistake : std::runtime_error {
    explicit FieldMistake(const std::string& why, ErrorKind errorKind = ErrorKind::DamagedFile)
        : std::runtime_error(why), kind(errorKind)
    {
    }

    ErrorKind kind;
};

size_t lineOfByte(std::string_view text, size_t at)
{
    size_t line = 1;
    for (size_t i = 0; i < at; ++i)
        line += text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n") ? 1 : 0;
    return line;
}

/// `at` is the byte at which the text stopped being JSON.
std::string syntaxMistake(std::string_view text, size_t at)
{
    constexpr std::string_view kSpace = " \t\r\n";
    if (trimmed(text).empty())
        return "It is empty.";
    if (at >= text.size())
        return fmt::format("It is not valid JSON: it ends in line {}, before all is closed.",
                           lineOfByte(text, text.find_last_not_of(kSpace)));
    const size_t before = text.substr(0, at).find_last_not_of(kSpace);
    if ((text[at] == '}' || text[at] == ']') && before != std::string_view::npos && text[before] == ',')
        return fmt::format("It is not valid JSON: line {} has a comma after the last item.", lineOfByte(text, before));

    const size_t start = std::max(text.substr(0, at).find_last_of("\r\n") + 1, at - std::min<size_t>(at, 30));
    std::string near(trimmed(text.substr(start, std::min(text.find_first_of("\r\n", at), at + 10) - start)));
    std::ranges::replace_if(near, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return fmt::format("It is not valid JSON: line {} has a mistake at or just before `{}`.", lineOfByte(text, at),
                       near);
}

/// Finds what the parser refuses, and what it lets pass: repeated keys, and nesting that would overflow the stack.
class SyntaxCheck : public nlohmann::json::json_sax_t {
public:
    explicit SyntaxCheck(std::string_view text) : m_text(text) {}

    const std::string& mistake() const { return m_mistake; }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(size_t /*count*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool start_array(size_t /*count*/) override { return enter(); }
    bool end_array() override { return leave(); }
    bool key(string_t& name) override
    {
        return m_keys.back().insert(name).second || stop(fmt::format("The field \"{}\" is given twice.", name));
    }
    bool parse_error(size_t bytesRead, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override
    {
        return stop(syntaxMistake(m_text, std::max<size_t>(bytesRead, 1) - 1));
    }

private:
    bool enter()
    {
        constexpr size_t kDeepest = 32;
        m_keys.emplace_back();
        return m_keys.size() <= kDeepest || stop("It is nested too deeply.");
    }
    bool leave()
    {
        m_keys.pop_back();
        return true;
    }
    bool stop(std::string mistake)
    {
        m_mistake = std::move(mistake);
        return false;
    }

    std::string_view m_text;
    std::vector<std::set<std::string>> m_keys;
    std::string m_mistake;
};

std::optional<double> numberIn(const nlohmann::json& value)
{
    if (value.is_number())
        return value.get<double>();
    return value.is_string() ? parseReal(value.get<std::string>()) : std::nullopt;
}

/// Beyond 2^53 a double has lost digits.
std::optional<std::int64_t> wholeNumberIn(const nlohmann::json& value)
{
    if (value.is_number_integer() && (!value.is_number_unsigned() || value.get<std::int64_t>() >= 0))
        return value.get<std::int64_t>();
    const std::optional<double> number = numberIn(value);
    if (number && *number == std::floor(*number) && std::abs(*number) < 0x1p53)
        return static_cast<std::int64_t>(*number);
    return std::nullopt;
}

} // namespace

bool JsonField::hasKey(const std::string& key) const
{
    if (!m_value->is_object())
        expected("fields in { }");
    return m_value->contains(key);
}

bool JsonField::contains(const std::string& key) const
{
    return hasKey(key) && !m_value->at(key).is_null();
}

JsonField JsonField::at(const std::string& key) const
{
    const std::string path = m_path.empty() ? key : m_path + "." + key;
    if (!hasKey(key))
        throw FieldMistake(fmt::format("The field \"{}\" is missing.", path));
    return {m_value->at(key), path};
}

JsonField JsonField::at(size_t index) const
{
    if (!m_value->is_array() || index >= m_value->size())
        expected("a list of at least " + counted(index + 1, "item"));
    return {m_value->at(index), fmt::format("{}[{}]", m_path, index)};
}

std::vector<JsonField> JsonField::items() const
{
    if (!m_value->is_array())
        expected("a list in [ ]");
    std::vector<JsonField> all;
    all.reserve(m_value->size());
    for (size_t index = 0; index < m_value->size(); ++index)
        all.push_back(at(index));
    return all;
}

std::vector<std::string> JsonField::keys() const
{
    if (!m_value->is_object())
        expected("fields in { }");
    std::vector<std::string> all;
    for (const auto& item : m_value->items())
        all.push_back(item.key());
    return all;
}

bool JsonField::isText() const
{
    return m_value->is_string();
}

std::string JsonField::dump() const
{
    return m_value->dump(-1, ' ', true);
}

std::string JsonField::text() const
{
    if (!isText())
        expected("text in quotes");
    return m_value->get<std::string>();
}

bool JsonField::truth() const
{
    if (!m_value->is_boolean())
        expected("true or false");
    return m_value->get<bool>();
}

double JsonField::real(double largest) const
{
    const std::optional<double> number = numberIn(*m_value);
    if (!number || !(std::abs(*number) <= largest))
        expected("a finite number");
    return *number;
}

std::int64_t JsonField::integer(std::int64_t largest) const
{
    const std::optional<std::int64_t> number = wholeNumberIn(*m_value);
    if (!number || *number > largest || *number < -largest - 1)
        expected(number ? fmt::format("a whole number within ±{}", largest) : "a whole number");
    return *number;
}

std::uint64_t JsonField::count(std::uint64_t least, std::uint64_t most) const
{
    std::optional<std::uint64_t> number;
    if (m_value->is_number_unsigned())
        number = m_value->get<std::uint64_t>();
    else if (const std::optional<std::int64_t> whole = wholeNumberIn(*m_value); whole && *whole >= 0)
        number = *whole;
    if (!number || *number < least || *number > most)
        expected(number > most ? fmt::format("a whole number from {} to {}", least, most)
                               : fmt::format("a whole number of {} or more", least));
    return *number;
}

void JsonField::expected(std::string_view what) const
{
    constexpr size_t kLongest = 40;
    const std::string found = dump();
    throw FieldMistake(fmt::format("{} should be {}, and is {}{}.",
                                   m_path.empty() ? "It" : "The field \"" + m_path + '"', what,
                                   found.substr(0, kLongest), found.size() > kLongest ? ".." : ""));
}

void JsonField::refuse(std::string_view why) const
{
    throw FieldMistake(m_path.empty() ? std::string(why) : fmt::format("The field \"{}\" is wrong. {}", m_path, why));
}

void JsonField::refuseAsUnsupported(const std::string& why)
{
    throw FieldMistake(why, ErrorKind::UnsupportedFile);
}

Result<void> visitJson(std::string_view text, const std::function<void(const JsonField&)>& read)
{
    constexpr bool kWithComments = true;
    SyntaxCheck check(text);
    if (!nlohmann::json::sax_parse(text, &check, nlohmann::json::input_format_t::json, true, kWithComments))
        return fail(ErrorKind::DamagedFile, "{}", check.mistake());
    const auto root = nlohmann::json::parse(text, nullptr, false, kWithComments);
    try {
        read(JsonField(root, {}));
    } catch (const FieldMistake& mistake) {
        return fail(mistake.kind, "{}", mistake.what());
    }
    return {};
}

} // namespace tb
