#include "ui/shell/JobBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QTimer>

namespace tb::ui {

JobBar::JobBar(Jobs& jobs)
{
    auto* title = new ElidedLabel("jobTitle");
    auto* bar = named(new QProgressBar, "jobProgress", tr("Progress"));
    auto* cancel = named(new QToolButton, "jobCancel");
    title->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    bar->setFixedWidth(200);
    cancel->setText(tr("&Cancel"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 0);
    layout->addWidget(title, 1);
    layout->addWidget(bar);
    layout->addWidget(cancel);
    QSizePolicy policy = sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    setSizePolicy(policy);
    hide();

    auto* timer = new QTimer(this);
    timer->setInterval(100);
    connect(timer, &QTimer::timeout, this, [=, this, &jobs] {
        const Jobs::Running* job = jobs.shown();
        setVisible(job != nullptr);
        if (job == nullptr) {
            timer->stop();
            return;
        }
        const QString stage = job->progress->isCancelled() ? tr("Cancelling") : toQt(job->progress->stage());
        title->setText(stage.isEmpty() ? job->title : tr("%1: %2").arg(job->title, stage));
        bar->setValue(qRound(job->progress->fraction() * 100));
    });
    connect(&jobs, &Jobs::begun, timer, qOverload<>(&QTimer::start));
    connect(cancel, &QToolButton::clicked, this, [&jobs] {
        if (const Jobs::Running* job = jobs.shown())
            job->progress->cancel();
    });
}

} // namespace tb::ui
