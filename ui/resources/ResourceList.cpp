#include "ui/resources/ResourceList.h"

#include <QKeyEvent>
#include <QListView>
#include <QScopedValueRollback>

namespace tb::ui {
namespace {

/// A click chooses its row at the release, since the press may begin a drag to a pane.
class ResourceList : public QListView {
public:
    explicit ResourceList(Session& session) : m_session(session)
    {
        // Before the view hears of it, and makes a neighbor current.
        connect(&session.arrays(), &ArrayListModel::rowsAboutToBeRemoved, this, [this] { m_cause = Cause::Removal; });
        setModel(&session.arrays());
        connect(&session.arrays(), &ArrayListModel::rowsRemoved, this, [this] {
            m_cause = Cause::Other;
            selectCurrent();
        });
        setDragDropMode(QAbstractItemView::DragOnly);
        connect(&session, &Session::currentChanged, this, [this] { selectCurrent(); });
    }

protected:
    /// Qt makes the first row current when the focus arrives, which would bring back an array that is being closed.
    void focusInEvent(QFocusEvent* event) override
    {
        if (currentIndex().isValid())
            QListView::focusInEvent(event);
    }

    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override
    {
        QListView::currentChanged(current, previous);
        OpenArray* array = m_session.arrays().at(current.row());
        if (array == nullptr || m_cause == Cause::Press || m_cause == Cause::Removal ||
            (m_cause == Cause::Gathering && hasPanes()))
            return;
        if (m_cause != Cause::Step)
            return m_session.choose(array);
        m_session.tell(Message());
        m_session.panes().stepTo(*array);
    }

    void keyPressEvent(QKeyEvent* event) override
    {
        const bool isStep = event->key() == Qt::Key_Up || event->key() == Qt::Key_Down;
        const Cause plain = isStep ? Cause::Step : Cause::Other;
        const QScopedValueRollback cause(m_cause, isGathering(*event) ? Cause::Gathering : plain);
        QListView::keyPressEvent(event);
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        m_cause = event->button() == Qt::LeftButton ? Cause::Press : Cause::Other;
        QListView::mousePressEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent* event) override
    {
        QListView::mouseReleaseEvent(event);
        if (std::exchange(m_cause, Cause::Other) == Cause::Press && currentIndex().isValid() &&
            !(isGathering(*event) && hasPanes()))
            m_session.choose(m_session.arrays().at(currentIndex().row()));
    }

    void startDrag(Qt::DropActions actions) override
    {
        QListView::startDrag(actions);
        m_cause = Cause::Other;
        selectCurrent();
    }

private:
    enum class Cause : std::uint8_t { Other, Press, Step, Gathering, Removal };

    static bool isGathering(const QInputEvent& event)
    {
        return event.modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
    }
    /// Rows are then gathered without replacing what the active one shows.
    bool hasPanes() const { return m_session.panes().all().size() > 1; }

    void selectCurrent()
    {
        // Where the list has made it current, the selection is the user's.
        const QModelIndex index = m_session.arrays().index(m_session.arrays().rowOf(m_session.current()));
        if (index != currentIndex())
            selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    }

    Session& m_session;
    Cause m_cause = Cause::Other;
};

} // namespace

QListView* makeResourceList(Session& session)
{
    return new ResourceList(session);
}

} // namespace tb::ui
