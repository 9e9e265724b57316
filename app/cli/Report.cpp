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
    }
}

void Report::printJson() const
{
    // File names need not be UTF-8.
    if (m_asJson)
        std::fputs((m_json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n").c_str(), m_stream);
}

Result<void> Report::finish()
{
    // JSON's strings cannot hold a name that is not UTF-8.
    const auto files = m_json.value("files", std::vector<std::string>());
    if (std::ranges::any_of(files, [](const std::string& name) { return fileNameToText(name) != name; })) {
        for (const std::string& name : files)
            m_json["files_as_bytes"].push_back(std::vector<std::uint8_t>(name.begin(), name.end()));
    }
    printJson();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        return fail(ErrorKind::WriteFailed, "Standard output could not be written.");
    return {};
}

void Report::finishWith(const Error& error)
{
    const std::string message = withRemedy(error.message(), error.remedy);
    if (!sharesStandardError())
        printToStandardError(fmt::format("error: {}\n", message));
    m_json["error"] = {{"kind", errorKindName(error.kind)}, {"message", message}};
    printJson();
}

} // namespace tb::cli
