#include "ui/canvas/Gestures.h"

#include "engine/jobs/ViewJobs.h"
#include "measure/Readout.h"
#include "model/TexelText.h"
#include "ui/canvas/BrushPath.h"
#include "ui/canvas/Canvas.h"
#include "ui/widgets/QtText.h"

#include <QLineF>
#include <QtMath>

namespace tb::ui {
namespace {

/// A press that moves less than this is a click.
constexpr double kClickDistance = 3;

ScreenPoint inFrame(const Canvas& canvas, QPointF position)
{
    return {position.x() * canvas.shown().pixelRatio, position.y() * canvas.shown().pixelRatio};
}

/// Without the digits that a click cannot mean: those below a thousandth of a texel.
texel::Float3 withFewDigits(texel::Float3 at, const Composition& shown, const texel::SampledDrawing& drawing)
{
    const texel::Int3 size = shown.layer().panels.front().size;
    const auto rounded = [](float value, int texels, float extent) {
        const double steps = std::pow(10, std::ceil(std::log10(300.0 * texels / extent)));
        return static_cast<float>(std::round(value * steps) / steps + 0.0);
    };
    return {rounded(at.x, size.x, drawing.extent.x), rounded(at.y, size.y, drawing.extent.y),
            rounded(at.z, isCube(drawing.shape) ? size.x : size.z, drawing.extent.z)};
}

/// Drags the view. A click pins a texel or, through the sampler, chooses the fetch to explain.
class Panning final : public Gesture {
public:
    Panning(Pane& pane, const Canvas& canvas, QPointF position) : m_pane(pane), m_canvas(canvas), m_last(position) {}

    void moveTo(QPointF position) override
    {
        m_hasMoved = m_hasMoved || QLineF(m_last, position).length() >= kClickDistance;
        if (m_hasMoved)
            m_canvas.navigator().dragBy(position - std::exchange(m_last, position));
    }

    void finish() override
    {
        if (m_hasMoved)
            return;
        const Composition& shown = m_canvas.shown();
        const ScreenPoint pixel = inFrame(m_canvas, m_last);
        const std::optional<FetchPoint> fetch = shown.fetchAt(qFloor(pixel.x), qFloor(pixel.y));
        m_pane.setSelection(std::nullopt);
        m_pane.setPin(fetch ? std::nullopt : m_canvas.texelAt(m_last));
        if (!fetch || !shown.layer().sampled)
            return;
        ViewSettings view = m_pane.view();
        view.sampling.method = shown.layer().sampled->drawing.method;
        view.point = *fetch;
        view.point.at = withFewDigits(fetch->at, shown, shown.layer().sampled->drawing);
        m_pane.setView(view);
    }

private:
    Pane& m_pane;
    const Canvas& m_canvas;
    QPointF m_last;
    bool m_hasMoved = false;
};

/// A drag from one texel to another, within the image in which it began. A click pins a texel instead.
class Spanning final : public Gesture {
public:
    /// Gets the two ends, or nothing at the start.
    using Mark = void (*)(Pane&, const std::optional<ProfileLine>&);

    Spanning(Pane& pane, const Canvas& canvas, const texel::Panel& panel, QPointF position, Mark mark)
        : m_pane(pane), m_canvas(canvas), m_panel(panel), m_start(position), m_mark(mark)
    {
        m_mark(m_pane, std::nullopt);
    }

    void moveTo(QPointF position) override
    {
        m_hasMoved = m_hasMoved || QLineF(m_start, position).length() >= kClickDistance;
        if (m_hasMoved)
            m_mark(m_pane, ProfileLine{static_cast<size_t>(m_panel.level), m_from, texelNear(position)});
    }

    void finish() override { m_pane.setPin(m_hasMoved ? std::nullopt : m_canvas.texelAt(m_start)); }

private:
    /// The canvas may have changed its size since the press, as when a panel has opened.
    texel::Int3 texelNear(QPointF position) const
    {
        const std::vector<texel::Panel>& panels = m_canvas.shown().layer().panels;
        const auto now = std::ranges::find_if(panels, [this](const texel::Panel& panel) {
            return std::tie(panel.level, panel.image, panel.axes) ==
                   std::tie(m_panel.level, m_panel.image, m_panel.axes);
        });
        const bool isAlone = std::ranges::count(panels, m_panel.image, &texel::Panel::image) == 1;
        const ScreenPoint point = inFrame(m_canvas, position);
        return (now != panels.end() && isAlone ? *now : m_panel)
            .texelAt(static_cast<float>(point.x), static_cast<float>(point.y));
    }

    Pane& m_pane;
    const Canvas& m_canvas;
    texel::Panel m_panel;
    QPointF m_start;
    texel::Int3 m_from = texelNear(m_start);
    Mark m_mark;
    bool m_hasMoved = false;
};

void markSelection(Pane& pane, const std::optional<ProfileLine>& corners)
{
    if (!corners)
        return pane.setSelection(std::nullopt);
    const Region a = PickedTexel{corners->level, corners->from}.region();
    const Region b = PickedTexel{corners->level, corners->to}.region();
    const auto span = [](size_t p, size_t q) { return std::max(p, q) - std::min(p, q) + 1; };
    pane.setSelection(Region{a.level,
                             std::min(a.x, b.x),
                             std::min(a.y, b.y),
                             std::min(a.z, b.z),
                             {span(a.x, b.x), span(a.y, b.y), span(a.z, b.z)}});
}

void markLine(Pane& pane, const std::optional<ProfileLine>& line)
{
    pane.setLine(line);
}

/// One stroke of the brush. It changes only what is in sight: the shown channels, and the array's side of a wipe.
class Painting final : public Gesture {
public:
    Painting(Session& session, const Canvas& canvas, QPointF position)
        : m_array(session.current()), m_canvas(canvas), m_channels(session.pane()->view().channels)
    {
        static int strokes = 0;
        m_stroke = ++strokes;
        m_move.to = inFrame(canvas, position);
        m_move.diameter = static_cast<float>(session.brushSize());
        if (const std::optional<int> edge = canvas.wipeEdge())
            m_move.coveredFrom = *edge * canvas.shown().pixelRatio;
        m_array->setStroking(true);
        Painting::moveTo(position);
    }

    ~Painting() override
    {
        if (m_array)
            m_array->setStroking(false);
    }

    void moveTo(QPointF position) override
    {
        m_move.from = std::exchange(m_move.to, inFrame(m_canvas, position));
        // Among all mips, a stroke stays in the level that it meets first.
        if (viewModeRow(m_canvas.shown().view.mode).subject == ViewSubject::AllLevels && !m_move.level) {
            const std::optional<PickedTexel> texel = m_canvas.texelAt(position);
            if (!texel)
                return;
            m_move.level = texel->level;
        }
        const std::vector<Dab> dabs = dabsOf(m_move, m_canvas.shown(), m_array->descriptor());
        if (std::ranges::none_of(dabs, [](const Dab& dab) { return reachOf(dab).has_value(); }))
            return;
        m_unsent.insert(m_unsent.end(), dabs.begin(), dabs.end());
        // Where each edit makes whole mip levels again, one for each move would fall ever further behind the mouse.
        if (!m_array->tags().mips || !m_array->isBeingEdited())
            sendDabs();
    }

    void finish() override { sendDabs(); }

private:
    void sendDabs()
    {
        if (m_array && !m_unsent.empty())
            m_array->send(ApplyEdit{.edit = BrushEdit{std::exchange(m_unsent, {}), m_array->brushValue().toStdString(),
                                                      m_stroke, m_channels},
                                    .isQuiet = true});
    }

    QPointer<OpenArray> m_array;
    const Canvas& m_canvas;
    unsigned m_channels;
    BrushMove m_move;
    std::vector<Dab> m_unsent;
    int m_stroke = 0;
};

Result<void> checkPaintable(const Pane& pane)
{
    const Format format = pane.descriptor().format;
    if (format.isYuv() && pane.view().yuvPlane)
        return failWith(
            ErrorKind::BadArgument,
            Canvas::tr("The brush changes Y, U and V together, and only one is shown. Show the colors first."));
    if (pane.view().channels % (1U << format.decoded().channels()) == 0)
        return failWith(ErrorKind::BadArgument, Canvas::tr("No channel is shown."));
    TB_TRY(parseTexel(format.decoded(), pane.array().brushValue().toStdString()));
    return {};
}

/// Gives the brush the exact value of the texel under the mouse.
class Eyedropper final : public Gesture {
public:
    Eyedropper(Session& session, const Canvas& canvas, QPointF position) : m_session(session), m_canvas(canvas)
    {
        Eyedropper::moveTo(position);
    }

    void moveTo(QPointF position) override
    {
        OpenArray* array = &m_canvas.pane()->array();
        if (const std::optional<PickedTexel> at = m_canvas.texelAt(position)) {
            m_session.engine().peek(array->target(), ReadTexel{*at}, &m_session,
                                    [array = QPointer(array)](const Result<TexelReadout>& readout) {
                                        if (readout && array)
                                            array->setBrushValue(toQt(readout->exact));
                                    });
        }
    }

private:
    Session& m_session;
    const Canvas& m_canvas;
};

class Wiping final : public Gesture {
public:
    explicit Wiping(const Canvas& canvas) : m_canvas(canvas) {}

    void moveTo(QPointF position) override { m_canvas.pane()->setWipe(position.x() / m_canvas.width()); }

private:
    const Canvas& m_canvas;
};

} // namespace

std::unique_ptr<Gesture> beginGesture(Tool tool, Session& session, const Canvas& canvas, QPointF position)
{
    Pane& pane = *session.pane();
    if (tool == Tool::Eyedropper)
        return std::make_unique<Eyedropper>(session, canvas, position);
    if (tool == Tool::Brush) {
        const Result<void> paintable = checkPaintable(pane);
        if (paintable)
            return std::make_unique<Painting>(session, canvas, position);
        session.tell(attempting("paint", paintable).error());
        return nullptr;
    }
    const ScreenPoint point = inFrame(canvas, position);
    const texel::Panel* panel = canvas.shown().panelAt(qFloor(point.x), qFloor(point.y));
    if (tool != Tool::Pan && panel != nullptr && panel->projection == texel::Projection::Flat)
        return std::make_unique<Spanning>(pane, canvas, *panel, position,
                                          tool == Tool::Select ? markSelection : markLine);
    return std::make_unique<Panning>(pane, canvas, position);
}

std::unique_ptr<Gesture> beginWipe(const Canvas& canvas)
{
    return std::make_unique<Wiping>(canvas);
}

} // namespace tb::ui
