#include "ui/inspect/ArrayChecks.h"

#include "codegen/HarmonicsCode.h"
#include "edits/Faces.h"
#include "measure/Verify.h"
#include "ui/common/CodeDialog.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {

void showSeams(Session& session, Pane& pane)
{
    const auto show = [&session, &pane](const SeamReport& report) {
        pane.changeView([&](ViewSettings& view) {
            const ViewMode cross = viewModesFor(pane.descriptor()).front();
            view.layer = report.cube;
            view.fit = std::exchange(view.mode, cross) != cross || view.fit;
        });
        pane.setSeams(report);
        Message message{report.badCount() > 0 ? Severity::Error : Severity::Success, toQt(report.describe())};
        if (report.mend) {
            message.actionText = Session::tr("Mend");
            message.action = [&session, report, checked = QPointer(&pane)] {
                if (checked && checked->seams())
                    checked->array().send(ApplyEdit{MendSeamsEdit{report.cube, report.mend}}, [&session, checked] {
                        // Another cube needs a mend of its own.
                        session.setLastEdit(MendSeamsEdit());
                        showSeams(session, *checked);
                    });
                else if (checked && isCube(checked->descriptor().shape()))
                    showSeams(session, *checked);
            };
        }
        session.tell(message);
    };
    session.run(pane.array().target(), CheckSeams{pane.view().level, pane.view().layer},
                Session::tr("Checking the seams"), &pane, show);
}

void showHarmonics(QWidget* parent, Session& session, Pane& pane)
{
    const auto show = [parent](const Harmonics& harmonics) {
        showCode(
            parent, "harmonics", "shaderLanguage",
            {{"glsl", Session::tr("&GLSL"), Session::tr("GLSL"), "glsl"},
             {"hlsl", Session::tr("&HLSL"), Session::tr("HLSL"), "hlsl"},
             {"cuda", Session::tr("C&UDA"), Session::tr("CUDA"), "cuh"}},
            [harmonics](size_t language) { return harmonicsCode(harmonics, static_cast<ShaderLanguage>(language)); });
    };
    session.run(pane.array().target(), MeasureHarmonics{pane.view().layer}, Session::tr("Measuring the light"), &pane,
                show);
}

void verifyArray(Session& session, const OpenArray& array)
{
    const auto tell = [&session, descriptor = array.descriptor()](const Result<Verification>& result) {
        if (!result)
            return session.tell(result.error());
        const Severity ofMatch = result->given.empty() ? Severity::Success : Severity::Note;
        session.tell({result->isMatch() ? ofMatch : Severity::Error, toQt(result->describe(descriptor))});
    };
    session.engine().verify(array.id(), {&session, tell});
}

} // namespace tb::ui
