#include "app/cli/Report.h"

#include "app/cli/RemedyText.h"
#include "base/FileNameText.h"

#include <algorithm>
#include <cmath>

namespace tb::cli {

Json jsonNumber(double value)
{
    if (std::isnan(value))
        return "nan";
    if (std::isinf(value))
        return value > 0 ? "inf" : "-inf";
    return value;
}

Json errorJson(const Error& error)
{
    return {{"kind", errorKindName(error.kind)}, {"message", withRemedy(error.message(), error.remedy)}};
}

void printToStandardError(const std::string& text)
{
    std::fputs(text.c_str(), stderr);
}

Report::Report(bool asJson, std::FILE* stream)
    : m_asJson(asJson), m_stream(stream), m_json{{"version", 1}, {"device", nullptr}}
{
}

void Report::notes(const Notes& notes)
{
    for (const Note& each : notes) {
        const std::string note = withRemedy(each.text, each.remedy);
        if (!sharesStandardError())
            printToStandardError(fmt::format("note: {}\n", note));
        m_json["notes"].push_back(note);
        m_notes.push_back(each);
    }
}

void Report::addFile(const std::string& name)
{
    m_files.push_back(name);
    m_json["files"].push_back(name);
}

void Report::printLine(fmt::string_view format, fmt::format_args args) const
{
    if (!m_asJson)
        fmt::print("{}\n", fmt::vformat(format, args));
}

void Report::printJson() const
{
    if (m_asJson)
        std::fputs((m_json.dump(2) + "\n").c_str(), m_stream);
}

Result<void> Report::finish()
{
    // JSON's strings cannot hold a name that is not UTF-8.
    if (std::ranges::any_of(m_files, [](const std::string& name) { return fileNameToText(name) != name; })) {
        for (const std::string& name : m_files)
            m_json["files_as_bytes"].push_back(std::vector<std::uint8_t>(name.begin(), name.end()));
    }
    printJson();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        return fail(ErrorKind::WriteFailed, "Standard output could not be written.");
    return {};
}

void Report::finishWith(const Error& error)
{
    if (!sharesStandardError())
        printToStandardError(fmt::format("error: {}\n", withRemedy(error.message(), error.remedy)));
    m_json["error"] = errorJson(error);
    printJson();
}

} // namespace tb::cli
