#include "ui/shell/LoadingPage.h"

#include "ui/state/Frames.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QPainter>
#include <QVBoxLayout>

namespace tb::ui {

LoadingPage::LoadingPage(Session& session) : m_session(session)
{
    setObjectName("loadingPage");
    auto* caption = new ElidedLabel("loadingCaption");
    caption->setAlignment(Qt::AlignCenter);
    caption->setAutoFillBackground(true);
    caption->setMargin(8);
    m_caption = caption;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(caption);
    layout->addStretch();
    connect(&session, &Session::loadingChanged, this, [this, caption] {
        if (const std::optional<PartlyLoaded>& loading = m_session.loading())
            caption->setText(tr("%1 is still loading. This is its first image so far.").arg(toQt(loading->name)));
        update();
    });
}

void LoadingPage::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), canvasColor());
    if (!m_session.loading())
        return;
    const QImage image = toImage(m_session.loading()->picture);
    const QRect room = rect().adjusted(10, m_caption->height() + 10, -10, -10);
    QRect target({}, image.size().scaled(room.size(), Qt::KeepAspectRatio));
    target.moveCenter(room.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(target, image);
}

} // namespace tb::ui
