#include "ui/state/LastNewArray.h"

#include "ui/widgets/QtText.h"

#include <QSettings>

namespace tb::ui {

std::optional<ArrayDescription> lastNewArray()
{
    const Result<ArrayDescription> stored =
        arrayDescriptionFromJson(QSettings().value("newArray").toString().toStdString());
    return stored ? std::optional(*stored) : std::nullopt;
}

void setLastNewArray(const ArrayDescription& description)
{
    QSettings().setValue("newArray", toQt(arrayDescriptionToJson(description, JsonStyle::OneLine)));
}

} // namespace tb::ui
