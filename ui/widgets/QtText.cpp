#include "ui/widgets/QtText.h"

#include "base/FileNameText.h"
#include "base/Text.h"

#include <QCoreApplication>

namespace tb::ui {

std::filesystem::path toPath(const QString& text)
{
    return fileNameFromText(text.toStdString());
}

QString fromPath(const std::filesystem::path& path)
{
    return toQt(fileNameToText(path.native()));
}

std::filesystem::path absolutePath(const std::filesystem::path& path)
{
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::absolute(path, error);
    return error ? path : whole.lexically_normal();
}

QString asPlainTooltip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

} // namespace tb::ui
