#include "ui/help/ManualWindow.h"

#include "ui/help/Manual.h"
#include "ui/widgets/Controls.h"

#include <QDesktopServices>
#include <QFile>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QScreen>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>

namespace tb::ui {
namespace {

class ManualPageView final : public QTextBrowser {
protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType /*type*/) override
    {
        const QUrl whole = source().resolved(url);
        if (whole.scheme() != "qrc")
            QDesktopServices::openUrl(whole);
        else
            QTextBrowser::doSetSource(whole, QTextDocument::MarkdownResource);
    }

    QVariant loadResource(int type, const QUrl& name) override
    {
        QFile file(':' + source().resolved(name).path());
        if (!file.open(QIODevice::ReadOnly))
            return {};
        if (type == QTextDocument::ImageResource)
            return fitted(QImage::fromData(file.readAll()));
        const QString text = QString::fromUtf8(file.readAll());
        return name.path().endsWith(".md") ? text : "```text\n" + text + "```\n";
    }

private:
    QImage fitted(const QImage& picture) const
    {
        const int room = qRound((width() - 60) * devicePixelRatioF());
        QImage shown = picture.width() > room ? picture.scaledToWidth(room, Qt::SmoothTransformation) : picture;
        shown.setDevicePixelRatio(devicePixelRatioF());
        return shown;
    }
};

} // namespace

ManualWindow::ManualWindow()
    : m_search(named(new QLineEdit, "manualSearch", tr("Search the manual"))),
      m_pages(named(new QListWidget, "manualPages", tr("Pages"))), m_nothingFound(plainLabel("manualNothingFound")),
      m_page(named(new ManualPageView, "manualPage", tr("Page")))
{
    setObjectName("manualWindow");
    setAttribute(Qt::WA_QuitOnClose, false);
    m_search->setPlaceholderText(tr("Search the manual"));
    m_search->setClearButtonEnabled(true);
    m_pages->setWordWrap(true);
    m_pages->setSpacing(1);
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pages->setFixedWidth(fontMetrics().horizontalAdvance('m') * 21);
    m_nothingFound->setText(tr("No page has all of these words."));
    m_nothingFound->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(m_pages->viewport()))->addWidget(m_nothingFound);
    QFont reading = font();
    reading.setPointSizeF(reading.pointSizeF() * 1.12);
    m_page->setFont(reading);
    QToolButton* back = iconButton("manualBack", "back", tr("Back (Alt+Left)"));
    back->setEnabled(false);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(row({back, m_search}), 0, 0);
    layout->addWidget(m_pages, 1, 0);
    layout->addWidget(m_page, 0, 1, 2, 1);
    layout->setColumnStretch(1, 1);
    resize(QSize(1080, 800).boundedTo(screen()->availableSize() - QSize(0, 30)));

    connect(back, &QToolButton::clicked, m_page, &QTextBrowser::backward);
    connect(m_page, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(m_page, &QTextBrowser::sourceChanged, this, &ManualWindow::followPage);
    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::listPages);
    connect(m_search, &QLineEdit::returnPressed, this, &ManualWindow::openEntry);
    connect(m_pages, &QListWidget::currentItemChanged, this, &ManualWindow::openEntry);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_search, qOverload<>(&QWidget::setFocus));
    connect(new QShortcut(Qt::Key_Escape, this), &QShortcut::activated, this, &QWidget::close);
    listPages();
}

void ManualWindow::showPage(const QString& page)
{
    // First, because pictures are scaled to the width that the page has when they load.
    show();
    raise();
    activateWindow();
    m_search->clear();
    m_page->setSource(manualUrl(page));
    m_page->setFocus();
}

void ManualWindow::listPages()
{
    const QSignalBlocker quiet(m_pages);
    const QString query = m_search->text().trimmed();
    m_pages->clear();
    for (const ManualEntry& entry : manualEntries()) {
        const bool isGroup = entry.page.isEmpty();
        if (!query.isEmpty() && (isGroup || !pageHasWords(entry.page, query)))
            continue;
        auto* item = new QListWidgetItem(entry.title, m_pages);
        if (isGroup) {
            QFont bold = font();
            bold.setBold(true);
            item->setFont(bold);
            item->setForeground(palette().brush(QPalette::PlaceholderText));
            item->setFlags(Qt::NoItemFlags);
        } else {
            item->setData(Qt::UserRole, manualUrl(entry.page));
        }
    }
    m_nothingFound->setVisible(m_pages->count() == 0);
}

void ManualWindow::openEntry()
{
    const QListWidgetItem* entry = m_pages->currentItem() != nullptr ? m_pages->currentItem() : m_pages->item(0);
    const QUrl page = entry != nullptr ? entry->data(Qt::UserRole).toUrl() : QUrl();
    if (page.isEmpty())
        return;
    if (page != m_page->source())
        m_page->setSource(page);
    // The words together if the page has them so, and else the first. Enter goes on to the next place.
    const QString query = m_search->text().trimmed();
    const QString sought = m_page->document()->find(query).isNull() ? query.section(' ', 0, 0) : query;
    if (!sought.isEmpty() && !m_page->find(sought)) {
        m_page->moveCursor(QTextCursor::Start);
        m_page->find(sought);
    }
}

void ManualWindow::followPage(const QUrl& url)
{
    styleManualPage(*m_page->document());
    if (url.hasFragment())
        m_page->scrollToAnchor(url.fragment());
    setWindowTitle(tr("%1 – Texelbench Manual").arg(m_page->document()->firstBlock().text()));
    const QSignalBlocker quiet(m_pages);
    m_pages->setCurrentRow(-1);
    for (int index = 0; index < m_pages->count(); ++index) {
        if (m_pages->item(index)->data(Qt::UserRole).toUrl() == url.adjusted(QUrl::RemoveFragment))
            m_pages->setCurrentRow(index);
    }
}

} // namespace tb::ui
