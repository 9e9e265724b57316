#pragma once

#include <QMimeData>
#include <QUrl>

#include <filesystem>
#include <vector>

namespace tb::ui {

/// The files and folders that are being dragged.
inline std::vector<std::filesystem::path> localPathsIn(const QMimeData& data)
{
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : data.urls()) {
        // toLocalFile() would lose the bytes of a name that is not UTF-8.
        if (url.isLocalFile())
            paths.emplace_back(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toUtf8()).toStdString());
    }
    return paths;
}

} // namespace tb::ui
