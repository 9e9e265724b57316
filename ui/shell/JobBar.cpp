#include "ui/shell/JobBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QTimer>

namespace tb::ui {

JobBar::JobBar(Engine& engine)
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
    connect(timer, &QTimer::timeout, this, [=, this, &engine] {
        const std::optional<JobStatus> job = engine.shownJob();
        setVisible(job.has_value());
        if (!job) {
            timer->stop();
            return;
        }
        const QString stage = job->isCancelled ? tr("Cancelling") : toQt(job->stage);
        title->setText(stage.isEmpty() ? toQt(job->title) : tr("%1: %2").arg(toQt(job->title), stage));
        bar->setValue(qRound(job->fraction * 100));
    });
    connect(&engine, &Engine::jobBegun, timer, qOverload<>(&QTimer::start));
    connect(cancel, &QToolButton::clicked, this, [&engine] {
        if (const std::optional<JobStatus> job = engine.shownJob())
            engine.cancel(job->id);
    });
}

} // namespace tb::ui
