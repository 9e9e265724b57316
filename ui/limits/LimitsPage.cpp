#include "ui/limits/LimitsPage.h"

#include "model/Profile.h"
#include "model/PublishedProfiles.h"
#include "ui/common/FileChooser.h"
#include "ui/common/ProfileChoices.h"
#include "ui/common/Saving.h"
#include "ui/limits/PeersView.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace tb::ui {

LimitsPage::LimitsPage(Session& session)
    : m_session(session), m_table(new LimitsTable(session)), m_support(new SupportView(session.engine())),
      m_largest(new LargestView(session)), m_copy(new CopyView(session)), m_peers(new PeersView(session))
{
    m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_source->setMinimumContentsLength(14);
    m_source->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_view->setDrawBase(false);
    for (const auto& [view, title] : std::initializer_list<std::pair<QWidget*, QString>>{{m_table, tr("Limits")},
                                                                                         {m_support, tr("Formats")},
                                                                                         {m_largest, tr("Largest")},
                                                                                         {m_copy, tr("Copy")},
                                                                                         {m_peers, tr("Peers")}}) {
        m_views->addWidget(view);
        m_view->addTab(title);
    }
    auto* open = named(new QPushButton(tr("Open Profile…")), "limitsOpen");
    auto* save = named(new QPushButton(tr("Save Profile…")), "limitsSave");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(row({m_view, m_source, open, save}));
    layout->addWidget(m_views, 1);
    layout->addWidget(m_published);
    m_published->setText(toQt(kPublishedRemark));

    const QString filter = tr("Device profiles (*.json)");
    connect(open, &QPushButton::clicked, this, [=, this] {
        chooseFileToOpen(this, tr("Open Profile"), filter, [this](const Path& path) { openProfile(path); });
    });
    connect(save, &QPushButton::clicked, this, [=, this] { saveProfile(filter); });
    connect(m_view, &QTabBar::currentChanged, this, &LimitsPage::refresh);
    connect(m_source, &QComboBox::currentIndexChanged, this, &LimitsPage::refresh);
    connect(&session, &Session::devicesChanged, this, &LimitsPage::listSources);
    connect(&session.profiles(), &Profiles::changed, this, &LimitsPage::listSources);
    connect(&session, &Session::currentChanged, this, &LimitsPage::refresh);
    listSources();
}

void LimitsPage::showCopyView()
{
    m_view->setCurrentIndex(m_views->indexOf(m_copy));
    m_copy->setFocus();
}

void LimitsPage::showLargestView()
{
    m_view->setCurrentIndex(m_views->indexOf(m_largest));
}

void LimitsPage::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

std::optional<DeviceState> LimitsPage::source() const
{
    if (const Limits* profile = chosenProfile(m_source, m_session.profiles()))
        return DeviceState{.limits = *profile};
    return m_session.device() != nullptr ? std::optional(*m_session.device()) : std::nullopt;
}

void LimitsPage::listSources()
{
    const DeviceState* device = m_session.device();
    listProfiles(m_source, device != nullptr ? deviceTitle(device->info) : tr("Current device"), m_session.profiles());
    refresh();
}

void LimitsPage::openProfile(const Path& path)
{
    if (const Result<size_t> place = m_session.profiles().open(path))
        chooseProfile(m_source, *place);
    else
        m_session.tell({Severity::Error, toQt(place.error().message())});
}

void LimitsPage::saveProfile(const QString& filter)
{
    const std::optional<DeviceState> shown = source();
    if (!shown)
        return m_session.tell({Severity::Error, tr("No device is open.")});
    saveAs(this, tr("Save Profile"), "profile.json", filter, profileToJson(shown->limits),
           [this](const Result<Path>& saved) {
               const auto listed = saved.and_then([this](const Path& path) { return m_session.profiles().open(path); });
               m_session.tell(listed ? Message{Severity::Success, tr("Saved the profile %1.").arg(fromPath(*saved))}
                                     : Message{Severity::Error, toQt(listed.error().message())});
           });
}

void LimitsPage::refresh()
{
    m_views->setCurrentIndex(m_view->currentIndex());
    const std::optional<DeviceState> shown = source();
    m_published->setVisible(shown && shown->limits.isPublished && !m_peers->isVisible());
    if (shown && m_table->isVisible())
        m_table->setLimits(shown->limits);
    else if (shown && m_support->isVisible())
        m_support->probe(*shown);
    else if (shown && m_largest->isVisible())
        m_largest->setSource(*shown);
    else if (shown && m_copy->isVisible())
        m_copy->setLimits(shown->limits);
}

} // namespace tb::ui
