#pragma once

#include "base/Error.h"
#include "base/Json.h"
#include "base/Text.h"

namespace tb::cli {

/// Non-finite numbers become "nan", "inf" and "-inf", which JSON has no other way to say.
Json jsonNumber(double value);
/// Its "kind" and "message".
Json errorJson(const Error& error);

/// Never fails: the work goes on where nobody can read its remarks.
void printToStandardError(const std::string& text);

/// What a verb has to say. A verb gives both forms, text and JSON, and the one that was asked for is printed.
class Report {
public:
    /// `stream` takes the JSON object.
    Report(bool asJson, std::FILE* stream);
    /// One that only collects, as long as it is not finished.
    static Report silent() { return {true, stderr}; }

    bool isJson() const { return m_asJson; }
    /// The one object that --json prints.
    Json& json() { return m_json; }

    /// A line of the text form, on standard output.
    template <class... Args>
    void line(fmt::format_string<const Args&...> format, const Args&... args)
    {
        printLine(format, fmt::make_format_args(args...));
    }

    /// On standard error at once, and in the object's "notes".
    void notes(const Notes& notes);
    /// Adds a written file to the object's "files".
    void addFile(const std::string& name);
    const Notes& toldNotes() const { return m_notes; }
    const std::vector<std::string>& files() const { return m_files; }
    /// Both print what is left to print. finish() fails if standard output could not take it.
    Result<void> finish();
    void finishWith(const Error& error);

private:
    /// Then the object is all that is printed there, so that it can be parsed.
    bool sharesStandardError() const { return m_asJson && m_stream == stderr; }
    void printLine(fmt::string_view format, fmt::format_args args) const;
    void printJson() const;

    bool m_asJson;
    std::FILE* m_stream;
    Json m_json;
    Notes m_notes;
    std::vector<std::string> m_files;
};

} // namespace tb::cli
