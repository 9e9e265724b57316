#include "ui/resources/ArrayDelegate.h"

#include "ui/state/ArrayListModel.h"

#include <QListView>
#include <QPainter>
#include <QTextCursor>
#include <QTextDocument>

namespace tb::ui {
namespace {

constexpr int kRowMargin = 4;

QRect thumbnailRect(const QStyleOptionViewItem& option)
{
    const int line = option.fontMetrics.height();
    return {option.rect.topLeft() + QPoint(kRowMargin, kRowMargin), QSize(line * 4, line * 3)};
}

int textIndent(const QStyleOptionViewItem& option)
{
    return thumbnailRect(option).width() + 3 * kRowMargin;
}

void layOutRowText(QTextDocument& text, const QStyleOptionViewItem& option, const QModelIndex& index, int rowWidth)
{
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    QTextCharFormat name;
    name.setFontWeight(QFont::Bold);
    name.setForeground(option.palette.brush(isSelected ? QPalette::HighlightedText : QPalette::Text));
    QTextCharFormat details;
    details.setForeground(option.palette.brush(isSelected ? QPalette::HighlightedText : QPalette::PlaceholderText));

    text.setDefaultFont(option.font);
    text.setDocumentMargin(0);
    text.setTextWidth(rowWidth - textIndent(option) - kRowMargin);
    QTextCursor cursor(&text);
    cursor.insertText(index.data().toString(), name);
    cursor.insertText('\n' + index.data(ArrayListModel::kDetailRole).toString(), details);
}

} // namespace

ArrayDelegate::ArrayDelegate(QListView* list) : QStyledItemDelegate(list), m_list(*list)
{
    // The list then asks for the rows' heights again when its width changes.
    list->setWordWrap(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
}

QSize ArrayDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    // With room for a scroll bar, so that a row's height does not depend on whether there is one.
    const int width = m_list.contentsRect().width() - m_list.style()->pixelMetric(QStyle::PM_ScrollBarExtent);
    QTextDocument text;
    layOutRowText(text, option, index, width);
    return {width, std::max(thumbnailRect(option).height(), qCeil(text.size().height())) + 2 * kRowMargin};
}

void ArrayDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, option.palette.highlight());
    painter->setRenderHint(QPainter::SmoothPixmapTransform);
    painter->drawImage(thumbnailRect(option), index.data(Qt::DecorationRole).value<QImage>());

    QTextDocument text;
    layOutRowText(text, option, index, option.rect.width());
    painter->translate(option.rect.topLeft() + QPoint(textIndent(option), kRowMargin));
    text.drawContents(painter);
    painter->restore();
}

void ArrayDelegate::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                         const QModelIndex& /*index*/) const
{
    QRect line = option.rect.adjusted(textIndent(option) - kRowMargin, 0, 0, 0);
    line.setHeight(editor->sizeHint().height());
    editor->setGeometry(line);
}

} // namespace tb::ui
