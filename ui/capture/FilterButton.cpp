#include "ui/capture/FilterButton.h"

#include "capture/KernelSignature.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QMenu>

namespace tb::ui {

FilterButton::FilterButton()
{
    named(this, "captureFilter", tr("Filter the events"));
    setToolTip(tr("List only some kernels, or what touches the chosen buffer"));
    setPopupMode(QToolButton::InstantPopup);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    setMenu(new QMenu(this));
    m_all = menu()->addAction(tr("All Events"));
    m_onlyResource = menu()->addAction(QString());
    m_onlyResource->setCheckable(true);
    menu()->addSeparator();
    menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
    connect(menu(), &QMenu::triggered, this,
            [this](const QAction* action) { action == m_all ? clear() : noteChange(); });
    clear();
}

void FilterButton::setKernels(const std::vector<std::string>& names)
{
    for (const auto& [name, action] : std::exchange(m_kernels, {}))
        delete action;
    for (const std::string& name : names) {
        const QString text =
            fontMetrics().elidedText(toQt(name), Qt::ElideRight, 50 * fontMetrics().horizontalAdvance('m'));
        m_kernels.emplace_back(name, menu()->addAction(asMenuText(text))).second->setCheckable(true);
    }
    clear();
}

void FilterButton::setResource(size_t resource, const std::string& name)
{
    m_resourceName = toQt(name);
    m_onlyResource->setText(tr("Only the Events of %1").arg(asMenuText(m_resourceName)));
    if (std::exchange(m_resource, resource) != resource && m_onlyResource->isChecked())
        noteChange();
}

EventFilter FilterButton::filter() const
{
    EventFilter chosen{.resource = m_onlyResource->isChecked() ? std::optional(m_resource) : std::nullopt};
    for (const auto& [name, action] : m_kernels) {
        if (action->isChecked())
            chosen.kernels.insert(name);
    }
    return chosen;
}

void FilterButton::clear()
{
    for (QAction* action : menu()->actions())
        action->setChecked(false);
    noteChange();
}

void FilterButton::noteChange()
{
    const EventFilter now = filter();
    QStringList parts;
    if (!now.kernels.empty())
        parts << toQt(now.kernels.size() == 1 ? std::string(shortKernelName(*now.kernels.begin()))
                                              : counted(now.kernels.size(), "kernel"));
    if (now.resource)
        parts << m_resourceName;
    m_all->setEnabled(!parts.isEmpty());
    const int widest = 12 * fontMetrics().horizontalAdvance('m');
    setText(parts.isEmpty()
                ? tr("Filter")
                : asMenuText(fontMetrics().elidedText(tr("Only %1").arg(parts.join(", ")), Qt::ElideMiddle, widest)));
    Q_EMIT filterChanged();
}

} // namespace tb::ui
