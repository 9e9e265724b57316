#include "ui/common/ProfileChoices.h"

#include "limits/Profiles.h"
#include "ui/widgets/QtText.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QStandardItemModel>

#include <utility>

namespace tb::ui {
namespace {

void addHeading(QComboBox* box, const QString& text)
{
    box->addItem(text);
    QStandardItem* item = qobject_cast<QStandardItemModel*>(box->model())->item(box->count() - 1);
    QFont bold = box->font();
    bold.setBold(true);
    item->setFont(bold);
    item->setEnabled(false);
}

} // namespace

void listProfiles(QComboBox* box, const QString& deviceTitle, const Profiles& profiles)
{
    const QSignalBlocker listing(box);
    const QVariant chosen = box->currentData();
    box->clear();
    box->addItem(deviceTitle);
    for (const size_t place : profiles.placesOf(Profiles::Group::Own))
        box->addItem(QObject::tr("Profile: %1").arg(toQt(profileTitle(profiles.all()[place]))),
                     static_cast<int>(place));
    for (const auto& [group, heading] :
         {std::pair(Profiles::Group::Cards, QObject::tr("Published limits, by card")),
          {Profiles::Group::Capabilities, QObject::tr("Published limits, by capability")}}) {
        addHeading(box, heading);
        // An entry begins with its name, so that typing finds it.
        for (const size_t place : profiles.placesOf(group))
            box->addItem(toQt(profiles.all()[place].name), static_cast<int>(place));
    }
    box->setCurrentIndex(chosen.isValid() ? box->findData(chosen) : 0);
    // Otherwise the list is as high as the screen.
    box->setStyleSheet(QStringLiteral("QComboBox { combobox-popup: 0; }"));
    box->setMaxVisibleItems(20);
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 24);
}

const Limits* chosenProfile(const QComboBox* box, const Profiles& profiles)
{
    const QVariant place = box->currentData();
    return place.isValid() ? &profiles.all()[place.toUInt()] : nullptr;
}

void chooseProfile(QComboBox* box, size_t place)
{
    box->setCurrentIndex(box->findData(static_cast<int>(place)));
}

} // namespace tb::ui
