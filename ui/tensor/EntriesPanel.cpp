#include "ui/tensor/EntriesPanel.h"

#include "engine/jobs/ImportJobs.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QTreeView>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

constexpr int kEntryRole = Qt::UserRole;
constexpr int kSearchedRole = Qt::UserRole + 1;

/// An item for each entry, under one for each start of its name that ends at a dot or a slash and that others share.
void fillTree(QStandardItem& root, const std::vector<EntryInfo>& entries)
{
    constexpr size_t kDeepest = 8;
    const auto forEachGroup = [](const std::string& name, const auto& visit) {
        size_t end = 0;
        for (size_t depth = 0; depth < kDeepest && (end = name.find_first_of("./", end + 1)) < name.size() - 1; ++depth)
            visit(std::string_view(name).substr(0, end + 1));
    };
    struct Group {
        size_t entries = 0;
        QStandardItem* item = nullptr;
    };
    std::unordered_map<std::string_view, Group> groups;
    for (const EntryInfo& entry : entries)
        forEachGroup(entry.name, [&](std::string_view start) { ++groups[start].entries; });

    for (const EntryInfo& entry : entries) {
        QStandardItem* parent = &root;
        size_t shown = 0;
        forEachGroup(entry.name, [&](std::string_view start) {
            Group& group = groups[start];
            if (group.entries < 2)
                return;
            if (group.item == nullptr)
                parent->appendRow(group.item = new QStandardItem(toQt(start.substr(shown, start.size() - shown - 1))));
            parent = group.item;
            shown = start.size();
        });
        const QString what = entry.skipped.empty() ? toQt(summary(entry.tensor))
                                                   : EntriesPanel::tr("Skipped: %1").arg(toQt(entry.skipped));
        const QList<QStandardItem*> row{new QStandardItem(toQt(entry.name.substr(shown))), new QStandardItem(what)};
        row.front()->setData(toQt(entry.name) + ' ' + what, kSearchedRole);
        if (entry.skipped.empty())
            row.front()->setData(QByteArray::fromStdString(entry.name), kEntryRole);
        for (QStandardItem* item : row) {
            item->setToolTip(asPlainTooltip(toQt(entry.name) + '\n' + what));
            item->setEnabled(entry.skipped.empty());
        }
        parent->appendRow(row);
    }
}

/// Null unless the array was loaded from that one file.
const ImportRequest* requestForFile(const ArrayState& array, const Path& file)
{
    const auto* request = array.source ? std::get_if<ImportRequest>(&*array.source) : nullptr;
    return request != nullptr && request->inputs == std::vector{file} ? request : nullptr;
}

} // namespace

EntriesPanel::EntriesPanel(Session& session)
    : m_session(session), m_tree(named(new QTreeView, "entries", tr("Entries of the file")))
{
    m_summary->setText(tr("Open a file that holds several tensors to list them here."));
    m_filter->setPlaceholderText(tr("Search by name, type or shape"));
    m_filter->setClearButtonEnabled(true);
    m_entries.setHorizontalHeaderLabels({tr("Name"), tr("Type and shape")});
    m_matches.setSourceModel(&m_entries);
    m_matches.setRecursiveFilteringEnabled(true);
    m_matches.setFilterRole(kSearchedRole);
    m_matches.setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_tree->setModel(&m_matches);
    m_tree->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_tree->setUniformRowHeights(true);
    m_tree->setIndentation(10);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->header()->setStretchLastSection(false);
    addCopyAction(m_tree);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 4, 2, 6);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_filter, m_summary, m_tree})
        layout->addWidget(widget);

    connect(&session, &Session::currentChanged, this, [this] {
        const QVariant entry = m_tree->selectionModel()->selectedRows().value(0).data(kEntryRole);
        if (entry.isValid() && !m_isLoading && !m_wanted &&
            arrayOf(entry.toByteArray().toStdString()) != m_session.current())
            m_tree->clearSelection();
    });
    connect(&session.engine(), &Engine::arrayChanged, this, &EntriesPanel::followChange);
    connect(m_filter, &QLineEdit::textChanged, this, &EntriesPanel::applyFilter);
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        // A search moves the selection too, as its rows go.
        if (!m_filter->hasFocus())
            choose(m_tree->selectionModel()->selectedRows().value(0), false);
    });
    connect(m_tree, &QTreeView::clicked, this, [this](const QModelIndex& index) { choose(index, false); });
    connect(m_tree, &QTreeView::activated, this, [this](const QModelIndex& index) { choose(index, true); });
}

void EntriesPanel::showFile(const Path& file, const std::vector<EntryInfo>& entries)
{
    m_file = file;
    m_fileChanges.clear();
    m_wanted.reset();
    m_glanced.clear();
    m_tree->clearSelection();
    m_filter->clear();
    list(entries);
    Q_EMIT filled();
}

void EntriesPanel::followChange(const ArrayState& array)
{
    if (requestForFile(array, m_file) == nullptr ||
        std::exchange(m_fileChanges[array.id], array.fileChanges) == array.fileChanges)
        return;
    m_session.engine().run({}, ListEntries{m_file}, {}, this,
                           [this, file = m_file](const Result<std::vector<EntryInfo>>& entries) {
                               if (entries && file == m_file && *entries != m_listed)
                                   list(*entries);
                           });
}

void EntriesPanel::list(const std::vector<EntryInfo>& entries)
{
    m_listed = entries;
    m_tree->clearSelection();
    m_matches.setSourceModel(nullptr);
    m_entries.setRowCount(0);
    fillTree(*m_entries.invisibleRootItem(), entries);
    m_matches.setSourceModel(&m_entries);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    const auto tensors = static_cast<size_t>(std::ranges::count(entries, "", &EntryInfo::skipped));
    m_summary->setText(tr("%1 has %2. Click one to see it; double-click to keep it open.")
                           .arg(fromPath(m_file.filename()), toQt(counted(tensors, "tensor"))));
    applyFilter();
    m_tree->resizeColumnToContents(1);
    m_tree->setColumnWidth(1, std::min(m_tree->columnWidth(1), sizeHint().width() / 2));
}

void EntriesPanel::applyFilter()
{
    m_matches.setFilterFixedString(m_filter->text().trimmed());
    m_tree->expandAll();
}

void EntriesPanel::choose(const QModelIndex& index, bool keeps)
{
    const QVariant entry = index.siblingAtColumn(0).data(kEntryRole);
    if (!entry.isValid())
        return;
    const std::string name = entry.toByteArray().toStdString();
    m_keepsWanted = keeps || (m_keepsWanted && m_wanted == name);
    m_wanted = name;
    loadWanted();
}

OpenArray* EntriesPanel::arrayOf(const std::string& entry) const
{
    for (int row = 0; OpenArray* array = m_session.arrays().at(row); ++row) {
        if (const ImportRequest* request = requestForFile(array->state(), m_file);
            request != nullptr && request->reading.entry == entry)
            return array;
    }
    return nullptr;
}

void EntriesPanel::loadWanted()
{
    if (m_isLoading || !m_wanted)
        return;
    if (OpenArray* array = arrayOf(*m_wanted)) {
        m_session.choose(array);
        replaceGlanced(array, false);
        if (std::exchange(m_keepsWanted, false))
            m_glanced.clear();
        return m_wanted.reset();
    }
    ImportRequest request = requestToOpen({m_file});
    request.reading.entry = *m_wanted;
    m_isLoading = true;
    m_session.tell(Message());
    m_session.open(toQt(*m_wanted), request, {.opened = [this, entry = *m_wanted](OpenArray* array) {
                       m_isLoading = false;
                       if (array != nullptr)
                           replaceGlanced(array, true);
                       if (m_wanted == entry && (array == nullptr || !m_keepsWanted || arrayOf(entry) == nullptr))
                           m_wanted.reset();
                       loadWanted();
                   }});
}

void EntriesPanel::replaceGlanced(OpenArray* array, bool isNew)
{
    if (array == m_glanced)
        return;
    if (OpenArray* last = std::exchange(m_glanced, isNew ? array : nullptr);
        last != nullptr && last->isIdle() && !last->isModified() && last->history().steps.empty() &&
        !m_session.comparisons().isSingledOut(last) && !m_session.panes().shows(last))
        m_session.close(*last);
}

} // namespace tb::ui
