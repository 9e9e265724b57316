#pragma once

#include "base/Error.h"

// Between standard strings and paths and Qt's.

#include <QString>

#include <filesystem>

namespace tb::ui {

inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline Failure failWith(ErrorKind kind, const QString& cause)
{
    return fail(kind, "{}", cause.toStdString());
}

/// Any name survives the way through these two, UTF-8 or not. Qt's own file classes open only those that are.
std::filesystem::path toPath(const QString& text);
QString fromPath(const std::filesystem::path& path);
/// Without "." and "..". The path itself where the working folder is gone.
std::filesystem::path absolutePath(const std::filesystem::path& path);

/// For tooltips and other places that guess whether text is HTML: a user's text stays text.
QString asPlainTooltip(const QString& text);

/// For menus, where an ampersand would mark a key and a tab would start a column.
inline QString asMenuText(QString text)
{
    return text.replace('&', "&&").replace('\t', ' ');
}
} // namespace tb::ui
