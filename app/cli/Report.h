#pragma once

#include "base/Error.h"
#include "base/Text.h"

#include <nlohmann/json.hpp>

namespace tb::cli {

using Json = nlohmann::ordered_json;

/// Non-finite numbers become "nan", "inf" and "-inf", which JSON has no other way to say.
Json jsonNumber(double value);

/// Never fails: the work goes on where nobody can read its remarks.
void printToStandardError(const std::string& text);

/// What a verb has to say. A verb gives both forms, text and JSON, and the one that was asked for is printed.
class Report {
public:
    /// `stream` takes the JSON object.
    Report(bool asJson, std::FILE* stream);

    /// The one object that --json prints.
    Json& json() { return m_json; }

    /// A line of the text form, on standard output.
    template <class... Args>
    void line(fmt::format_string<Args...> format, Args&&... args)
    {
        if (!m_asJson)
            fmt::print("{}\n", fmt::format(format, std::forward<Args>(args)...));
    }

    /// On standard error at once, and in the object's "notes".
    void notes(const Notes& notes);
    /// Both print what is left to print. finish() fails if standard output could not take it.
    Result<void> finish();
    void finishWith(const Error& error);

private:
    /// Then the object is all that is printed there, so that it can be parsed.
    bool sharesStandardError() const { return m_asJson && m_stream == stderr; }
    void printJson() const;

    bool m_asJson;
    std::FILE* m_stream;
    Json m_json;
};

} // namespace tb::cli
