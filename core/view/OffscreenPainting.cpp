#include "view/OffscreenPainting.h"

#include "base/ChildProcess.h"
#include "view/AnnotationPainter.h"

#include <QFile>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QImage>
#include <QPainter>
#include <QRawFont>
#include <algorithm>
#include <clocale>

namespace tb {
namespace {

constexpr const char* kOffscreenFamily = "DejaVu Sans";

Result<std::unique_ptr<QGuiApplication>> startOffscreenGui()
{
    // Qt aborts the program in either case.
    if (QCoreApplication::instance() != nullptr)
        return fail(ErrorKind::WriteFailed, "Qt is already running without its GUI.");
    const auto hasPlugin = [](const QString& folder) { return QFile::exists(folder + "/platforms/libqoffscreen.so"); };
    if (std::ranges::none_of(QCoreApplication::libraryPaths(), hasPlugin))
        return fail(ErrorKind::WriteFailed, "Qt's offscreen platform plugin is not installed.");

    // Arguments outrank the environment, whose platform and theme may want a display. Qt keeps them, and edits the
    // list.
    static std::array<std::string, 5> words{"texelbench", "-platform", "offscreen", "-platformtheme", ""};
    static std::array<char*, words.size() + 1> list;
    static int count;
    std::ranges::transform(words, list.begin(), [](std::string& word) { return word.data(); });
    count = words.size();
    const std::string locale = std::setlocale(LC_ALL, nullptr);
    // Its warnings about a missing desktop session are no news on a server.
    const QtMessageHandler handler =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
            if (type == QtFatalMsg)
                fmt::print(stderr, "{}\n", text.toStdString());
        });
    auto gui = std::make_unique<QGuiApplication>(count, list.data());
    qInstallMessageHandler(handler);
    std::setlocale(LC_ALL, locale.c_str());
    return gui;
}

/// The tarball brings fonts for servers that have none.
Result<void> loadFonts()
{
    // Without any font, Qt still lists families, and draws a box for each letter.
    const auto canWrite = [] {
        const QRawFont font = QRawFont::fromFont(QFont(kOffscreenFamily));
        return font.isValid() && !font.fontTable("cmap").isEmpty() && font.supportsCharacter(QChar('0'));
    };
    if (canWrite())
        return {};
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(findCompanion("fonts"), ignored))
        QFontDatabase::addApplicationFont(QFile::decodeName(file.path().c_str()));
    if (!canWrite())
        return fail(ErrorKind::WriteFailed, "This machine has no font. Install one, such as fonts-dejavu-core.");
    return {};
}

} // namespace

Result<std::shared_ptr<void>> startText()
{
    std::shared_ptr<void> ownGui;
    if (qobject_cast<QGuiApplication*>(QCoreApplication::instance()) == nullptr)
        ownGui = TB_TRY(startOffscreenGui());
    TB_TRY(loadFonts());
    return ownGui;
}

QFont offscreenFont(int pixels)
{
    QFont font(kOffscreenFamily);
    font.setPixelSize(pixels > 0 ? pixels : kSmallFontPixels);
    return font;
}

Result<void> paintOffscreen(const Annotations& annotations, std::span<texel::Pixel> pixels, int width,
                            double pixelRatio)
{
    std::shared_ptr<void> text;
    if (!annotations.labels.empty())
        text = TB_TRY(attempting("draw the labels", startText()));
    QImage image(reinterpret_cast<uchar*>(pixels.data()), width, static_cast<int>(pixels.size()) / width,
                 QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(pixelRatio, pixelRatio);
    if (!annotations.labels.empty())
        painter.setFont(offscreenFont());
    paintAnnotations(painter, annotations, pixelRatio);
    return {};
}

} // namespace tb
