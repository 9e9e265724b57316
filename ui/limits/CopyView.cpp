#include "ui/limits/CopyView.h"

#include "limits/Profiles.h"
#include "model/DescriptorText.h"
#include "model/MemcpyText.h"
#include "ui/common/NewArrayDialog.h"
#include "ui/widgets/QtText.h"

#include <QGroupBox>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

QString copyFindingsText(const std::vector<Problem>& findings)
{
    QStringList lines;
    for (const Problem& finding : findings)
        lines << toQt("• " + finding.message + " " + finding.fix);
    return lines.join('\n');
}

/// A group whose grid stays at its top.
QGridLayout* copyGroupGrid(QGroupBox* group)
{
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(3);
    auto* layout = new QVBoxLayout(group);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->addLayout(grid);
    layout->addStretch();
    return grid;
}

} // namespace

CopyView::CopyView(Session& session) : m_session(session)
{
    const Descriptor example = Descriptor::of(tb::Shape::TwoD, {512, 512, 1}, 1, {});
    m_copy.ends = {{{MemcpyMemory::Host, example}, {MemcpyMemory::Array, example}}};
    m_copy = wholeLevelCopy(m_copy, m_copy.api);

    QFont bold = m_verdict->font();
    bold.setBold(true);
    m_verdict->setFont(bold);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addWidget(buildBar());
    layout->addWidget(row({buildEnd(kMemcpySource), buildEnd(kMemcpyTarget), buildSize()}));
    QWidget* verdict = row({m_verdict, m_fix});
    qobject_cast<QBoxLayout*>(verdict->layout())->setStretch(0, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{verdict, m_problems, m_warnings, m_covers, m_wholeLevel})
        layout->addWidget(part);
    layout->addStretch(1);
    setWidget(content);
    setWidgetResizable(true);
    setObjectName("copyCheck");
    setFrameShape(NoFrame);
    setFocusProxy(m_api);

    connect(m_fix, &QPushButton::clicked, this, [this] {
        m_copy = m_fixed.value_or(m_copy);
        refresh();
    });
    refresh();
}

QWidget* CopyView::buildBar()
{
    const std::array titles{"cudaMemcpy3D", "cudaMemcpy2DToArray, FromArray, ArrayToArray", "cuMemcpy3D", "cuMemcpy2D",
                            "cuMemcpyHtoA, AtoH, DtoA, AtoD, AtoA"};
    for (const MemcpyApi api : kMemcpyApis)
        addChoice(m_api, titles[static_cast<size_t>(api)], api);
    auto* swap = named(new QPushButton(tr("Swap Ends")), "copySwap");
    auto* whole = named(new QPushButton(tr("Whole Level")), "copyWhole");
    whole->setToolTip(tr("Fills in the numbers that copy all of the level"));
    connect(m_api, &QComboBox::currentIndexChanged, this, [this] {
        const MemcpyApi api = choiceOf<MemcpyApi>(m_api).value_or(m_copy.api);
        m_copy = isWholeLevel() ? wholeLevelCopy(m_copy, api) : inApi(m_copy, api);
        refresh();
    });
    connect(swap, &QPushButton::clicked, this,
            [this] { changeEnds([](Memcpy& copy) { std::swap(copy.ends[0], copy.ends[1]); }); });
    connect(whole, &QPushButton::clicked, this, [this] {
        m_copy = wholeLevelCopy(m_copy, m_copy.api);
        refresh();
    });
    QWidget* bar = row({m_api, swap, whole});
    qobject_cast<QBoxLayout*>(bar->layout())->addStretch();
    return bar;
}

QWidget* CopyView::buildEnd(size_t end)
{
    const bool isSource = end == kMemcpySource;
    const QByteArray prefix = isSource ? "copySource" : "copyTarget";
    auto* group = new QGroupBox(isSource ? tr("Source") : tr("Destination"));
    EndControls& controls = m_ends[end];
    controls.memory = named(new QComboBox, prefix.data(), group->title());
    addChoice(controls.memory, tr("Array"), MemcpyMemory::Array);
    addChoice(controls.memory, tr("Host memory"), MemcpyMemory::Host);
    addChoice(controls.memory, tr("Device memory"), MemcpyMemory::Device);
    controls.summary = plainLabel(QByteArray(prefix + "Array").data());
    controls.describe = named(new QPushButton(tr("Describe…")), QByteArray(prefix + "Describe").data(),
                              isSource ? tr("Describe the source array") : tr("Describe the destination array"));
    controls.useCurrent = named(new QPushButton(tr("Use Current")), QByteArray(prefix + "Current").data(),
                                isSource ? tr("Copy from the current array") : tr("Copy to the current array"));
    controls.buttons = row({controls.describe, controls.useCurrent});
    controls.levelName = new QLabel;
    controls.level = named(new QSpinBox, QByteArray(prefix + "Level").data());
    controls.levelName->setBuddy(controls.level);

    QGridLayout* grid = copyGroupGrid(group);
    for (QWidget* wide : std::initializer_list<QWidget*>{controls.memory, controls.summary, controls.buttons})
        grid->addWidget(wide, grid->rowCount(), 0, 1, 3);
    grid->addWidget(controls.levelName, grid->rowCount(), 0);
    grid->addWidget(controls.level, grid->rowCount() - 1, 1);
    using enum MemcpyNumber;
    for (const auto& [number, name] :
         {std::pair{X, "X"}, {Y, "Y"}, {Z, "Z"}, {Pitch, "Pitch"}, {Rows, "Rows"}, {BufferBytes, "Buffer"}})
        addField(grid, {number, end}, QString(prefix) + name);

    connect(controls.memory, &QComboBox::currentIndexChanged, this,
            [this, end] { setMemory(end, choiceOf<MemcpyMemory>(m_ends[end].memory).value_or(MemcpyMemory::Array)); });
    connect(controls.describe, &QPushButton::clicked, this, [this, end] { describeArray(end); });
    connect(controls.useCurrent, &QPushButton::clicked, this, [this, end] {
        m_hasOwnArray = m_hasOwnArray && m_copy.ends[1 - end].isArray();
        if (const Descriptor* array = currentArray())
            setArray(end, *array, m_session.pane()->shownRegion().level);
    });
    connect(controls.level, &QSpinBox::valueChanged, this, [this, end](int value) {
        changeEnds([end, value](Memcpy& copy) {
            MemcpyEnd& array = copy.ends[end];
            (array.array.format.planeCount() > 1 ? array.plane : array.level) = static_cast<size_t>(value);
        });
    });
    return group;
}

QWidget* CopyView::buildSize()
{
    auto* group = new QGroupBox(tr("Size"));
    QGridLayout* grid = copyGroupGrid(group);
    const std::array names{"copyWidth", "copyHeight", "copyDepth"};
    for (size_t axis = 0; axis < names.size(); ++axis)
        addField(grid, MemcpyField::size(axis), names[axis]);
    return group;
}

void CopyView::addField(QGridLayout* grid, MemcpyField field, const QString& objectName)
{
    m_fields.add(grid, field, objectName, [this, field](size_t value) {
        m_copy[field] = value;
        refresh();
    });
}

void CopyView::setLimits(const Limits& limits)
{
    m_limits = limits;
    followCurrent();
    refresh();
}

const Descriptor* CopyView::currentArray() const
{
    const OpenArray* current = m_session.current();
    return current != nullptr && current->descriptor().memory == Memory::Array ? &current->descriptor() : nullptr;
}

void CopyView::followCurrent()
{
    const size_t end = m_copy.ends[kMemcpyTarget].isArray() ? kMemcpyTarget : kMemcpySource;
    const Descriptor* array = currentArray();
    if (array != nullptr && !m_hasOwnArray && isWholeLevel() && *array != m_copy.ends[end].array)
        setArray(end, *array, m_session.pane()->shownRegion().level);
}

void CopyView::changeEnds(const std::function<void(Memcpy&)>& change)
{
    const bool wasWhole = isWholeLevel();
    change(m_copy);
    if (wasWhole)
        m_copy = wholeLevelCopy(m_copy, m_copy.api);
    refresh();
}

void CopyView::setMemory(size_t end, MemcpyMemory memory)
{
    changeEnds([end, memory](Memcpy& copy) {
        MemcpyEnd& chosen = copy.ends[end];
        MemcpyEnd& other = copy.ends[1 - end];
        if (memory != MemcpyMemory::Array && !other.isArray())
            std::swap(chosen, other);
        else if (memory == MemcpyMemory::Array)
            chosen = {memory, other.array, other.level, other.plane};
        chosen.memory = memory;
    });
}

void CopyView::setArray(size_t end, const Descriptor& array, size_t level)
{
    changeEnds([&](Memcpy& copy) {
        copy.ends[end].array = array;
        copy.ends[end].level = std::min(level, array.levelCount() - 1);
        copy.ends[end].plane = 0;
    });
}

void CopyView::describeArray(size_t end)
{
    auto* dialog = new NewArrayDialog(window(), m_session);
    dialog->setWindowTitle(tr("Describe the Array"));
    dialog->askOnlyFor(m_copy.ends[end].array, tr("Use"), [this, end](const Descriptor& array) {
        m_hasOwnArray = true;
        if (array.memory == Memory::Array)
            return setArray(end, array, m_copy.ends[end].level);
        m_session.tell({Severity::Error, tr("Linear and pitched memory are no arrays. Choose Device memory for that "
                                            "end of the copy.")});
    });
    dialog->acceptAnyLegal();
    dialog->open();
}

void CopyView::refresh()
{
    for (const size_t end : {kMemcpySource, kMemcpyTarget})
        showEnd(end);
    m_fields.show(m_copy);
    showVerdict();
}

void CopyView::showEnd(size_t end)
{
    const EndControls& controls = m_ends[end];
    const MemcpyEnd& shown = m_copy.ends[end];
    const QSignalBlocker memoryBlocker(controls.memory);
    const QSignalBlocker levelBlocker(controls.level);
    selectChoice(controls.memory, shown.memory);
    controls.summary->setVisible(shown.isArray());
    controls.buttons->setVisible(shown.isArray());
    const bool hasPlanes = shown.array.format.planeCount() > 1;
    const size_t count = hasPlanes ? shown.array.format.planeCount() : shown.array.levelCount();
    controls.levelName->setVisible(shown.isArray() && count > 1);
    controls.level->setVisible(shown.isArray() && count > 1);
    controls.summary->setText(toQt(summary(shown.array)));
    controls.levelName->setText(hasPlanes ? tr("Plane") : tr("Mip level"));
    controls.level->setMaximum(static_cast<int>(count) - 1);
    controls.level->setValue(static_cast<int>(hasPlanes ? shown.plane : shown.level));
    enableUnless(controls.describe, m_session.device() != nullptr ? QString() : tr("No device is open."));
    enableUnless(controls.useCurrent, currentArray() != nullptr ? QString() : tr("No array is open."));
}

void CopyView::showVerdict()
{
    MemcpyValidation validation = validateMemcpy(m_copy);
    const QString call = toQt(memcpyCallName(m_copy));
    QString verdict = !validation.isValid()         ? tr("This %1 is wrong.").arg(call)
                      : validation.warnings.empty() ? tr("This %1 is legal.").arg(call)
                                                    : tr("This %1 is legal, but may not do what you mean.").arg(call);
    const bool isCopyValid = validation.isValid();
    for (const MemcpyEnd& end : m_copy.ends) {
        const Validation array = end.isArray() && m_limits ? validate(end.array, *m_limits) : Validation();
        if (!array.isValid())
            verdict = tr("The array cannot be made on %1.").arg(toQt(profileTitle(*m_limits)));
        validation.problems.insert(validation.problems.begin(), array.problems.begin(), array.problems.end());
    }
    showInColor(m_verdict, verdict,
                !validation.isValid() ? Severity::Error
                                      : (validation.warnings.empty() ? Severity::Success : Severity::Warning));
    showInColor(m_problems, copyFindingsText(validation.problems), Severity::Error);
    showInColor(m_warnings, copyFindingsText(validation.warnings), Severity::Warning);
    m_fixed = validation.fixed;
    enableUnless(m_fix, m_fixed ? QString() : tr("There is no number to change."));
    m_covers->setText(isCopyValid ? toQt(join(memcpyCoverageText(m_copy), " ")) : QString());
    m_covers->setVisible(isCopyValid);

    QStringList lines{tr("The whole level, in each call that can copy it:")};
    for (const Memcpy& whole : wholeLevelCopies(m_copy))
        lines << toQt(memcpyCallName(whole) + ":  " + memcpyArgumentsText(whole));
    m_wholeLevel->setText(lines.join('\n'));
    m_wholeLevel->setVisible(lines.size() > 1);
}

} // namespace tb::ui
