#include "ui/shell/WelcomePage.h"

#include "ui/shell/Commands.h"
#include "ui/shell/DeviceBar.h"

#include <QGridLayout>
#include <QPainter>
#include <QScrollArea>

namespace tb::ui {
namespace {

struct WelcomeTask {
    QString page; ///< In docs/tasks.
    QString title;
    QString summary;
    std::vector<const char*> commands;
    const char* sample;
};

std::array<WelcomeTask, 4> welcomeTasks()
{
    return {{{"cubemap",
              WelcomePage::tr("Build a cubemap"),
              WelcomePage::tr("From six faces, a cross or a panorama. Add more cubes, check the seams and save it."),
              {"open", "folder"},
              "cube"},
             {"debugging",
              WelcomePage::tr("Find out why a descriptor or a fetch is wrong"),
              WelcomePage::tr("See which rule the driver objects to, and which texels and weights a fetch reads."),
              {"new"},
              "sampleFetch"},
             {"limits",
              WelcomePage::tr("Learn a device's limits and what copies cost"),
              WelcomePage::tr("Look up any limit, find the largest array that fits, and time every kind of memory."),
              {"limitsPage", "benchmarkPage"},
              "sampleRun"},
             {"capture",
              WelcomePage::tr("Look inside an unmodified program"),
              WelcomePage::tr(
                  "Record its buffers and arrays after each upload and kernel, and find where a NaN comes from."),
              {"captureProgram"},
              "sampleCapture"}}};
}

QToolButton* commandButton(QAction* action)
{
    auto* button = named(new QToolButton, qPrintable(action->objectName() + "Button"));
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setMinimumHeight(button->fontMetrics().height() * 2);
    return button;
}

QLabel* welcomeText(const QString& text, double scale, Qt::Alignment alignment)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setAlignment(alignment);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    label->setForegroundRole(scale > 1 ? QPalette::Text : QPalette::PlaceholderText);
    return label;
}

QWidget* taskCard(const WelcomeTask& task, const Commands& commands, const WelcomePage::ShowPage& showPage)
{
    auto* card = new QWidget;
    card->setAutoFillBackground(true);
    auto* starts = new QHBoxLayout;
    for (const char* command : task.commands)
        starts->addWidget(commandButton(commands[command]));
    starts->addStretch();

    auto* read = new QAction(themedIcon("manual"), WelcomePage::tr("Read How"), card);
    read->setObjectName("read-" + task.page);
    QObject::connect(read, &QAction::triggered, card,
                     [showPage, page = task.page] { showPage("tasks/" + page + ".md"); });
    auto* learning = new QHBoxLayout;
    for (QAction* action : {read, commands[task.sample]}) {
        QToolButton* button = commandButton(action);
        button->setAutoRaise(true);
        learning->addWidget(button);
    }
    learning->addStretch();

    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(14, 12, 14, 8);
    layout->addWidget(welcomeText(task.title, 1.25, Qt::AlignLeft));
    layout->addWidget(welcomeText(task.summary, 1, Qt::AlignLeft | Qt::AlignTop), 1);
    layout->addLayout(starts);
    layout->addLayout(learning);
    return card;
}

} // namespace

WelcomePage::WelcomePage(Session& session, const Commands& commands, const ShowPage& showPage)
{
    auto* cards = new QGridLayout;
    cards->setSpacing(12);
    int place = 0;
    for (const WelcomeTask& task : welcomeTasks()) {
        cards->addWidget(taskCard(task, commands, showPage), place / 2, place % 2);
        cards->setColumnStretch(place++ % 2, 1);
    }
    QToolButton* restore = commandButton(commands["restore"]);
    QLabel* remark = named(welcomeText({}, 1, Qt::AlignCenter), "deviceRemark");

    auto* middle = new QWidget;
    middle->setMaximumWidth(fontMetrics().horizontalAdvance('m') * 76);
    auto* column = new QVBoxLayout(middle);
    column->setSpacing(10);
    column->addStretch();
    column->addWidget(welcomeText(tr("Drop images, tensors or a folder here"), 1.7, Qt::AlignCenter));
    column->addWidget(
        welcomeText(tr("One image, six faces, a cross, a panorama or a stack of slices"), 1, Qt::AlignCenter));
    column->addWidget(restore, 0, Qt::AlignCenter);
    column->addLayout(cards);
    column->addWidget(remark);
    column->addStretch();
    // Panels that were left open may leave it too little room.
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setAlignment(Qt::AlignHCenter);
    scroller->setWidget(middle);
    middle->setAutoFillBackground(false);
    scroller->viewport()->setAutoFillBackground(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 16);
    layout->addWidget(scroller);

    const auto offerRestore = [restore, &session] { restore->setVisible(!session.recovery().lastSession().isEmpty()); };
    connect(&session.recovery(), &Recovery::offerChanged, this, offerRestore);
    connect(&session, &Session::devicesChanged, this, [remark, &session] { remark->setText(deviceRemark(session)); });
    offerRestore();
}

void WelcomePage::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Disabled, QPalette::Text), 1.2, Qt::DashLine));
    painter.drawRoundedRect(QRectF(rect()).adjusted(14, 14, -14, -14), 10, 10);
}

} // namespace tb::ui
