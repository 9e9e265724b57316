#include "edits/Steps.h"

#include "base/Text.h"
#include "edits/EditKind.h"

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

namespace tb {
namespace {

/// A draft's parameters as a step has them: the values in order, and the settings with those of PART among them.
struct StepForm {
    EditDraft draft;
    EditParameters values;
    EditParameters settings;

    StepForm(const EditKind& kind, const Edit& edit) : draft(kind.draft(edit))
    {
        for (const EditParameter& each : draft.parameters) {
            if (each.part != nullptr)
                std::ranges::move(partSettings(*each.part), std::back_inserter(settings));
            else
                (each.setting().empty() ? values : settings).push_back(each);
        }
    }

    /// Null for a word that is a value.
    const EditParameter* settingIn(std::string_view word) const
    {
        const size_t equals = word.find('=');
        const auto found = std::ranges::find(settings, word.substr(0, equals), &EditParameter::setting);
        return equals != std::string_view::npos && found != settings.end() ? &*found : nullptr;
    }
};

bool mayBeLeftOut(const EditParameter& value)
{
    return value.form.starts_with('[');
}

Result<Edit> readStepWords(const EditKind& kind, std::istream& words)
{
    const StepForm form(kind, kind.defaults);
    std::vector<std::string> values;
    std::set<const EditParameter*> given;
    for (std::string word; words >> std::quoted(word);) {
        const EditParameter* setting = form.settingIn(word);
        if (setting == nullptr)
            values.push_back(word);
        else if (!given.insert(setting).second)
            return fail(ErrorKind::BadArgument, "{} is given twice.", setting->setting());
        else
            TB_TRY(setting->read(word.substr(word.find('=') + 1)));
    }
    const size_t least = form.values.size() - static_cast<size_t>(std::ranges::count_if(form.values, mayBeLeftOut));
    const bool endsInList = !form.values.empty() && form.values.back().form.ends_with("...");
    if (values.size() < least || (values.size() > form.values.size() && !endsInList))
        return fail(ErrorKind::BadArgument, "The step's form is: {}.", stepUsage(kind));
    for (size_t index = 0; index < values.size(); ++index)
        TB_TRY(form.values[std::min(index, form.values.size() - 1)].read(values[index]));
    return form.draft.edit();
}

void appendStepWord(std::ostream& text, const std::string& word)
{
    text << ' ';
    if (word.empty() || word.starts_with('"') || word.find_first_of(" \t\n\v\f\r") != std::string::npos)
        text << std::quoted(word);
    else
        text << word;
}

} // namespace

Result<Edit> parseStep(const std::string& text)
{
    std::istringstream words(text);
    std::string name;
    words >> name;
    std::vector<std::string> names;
    for (const EditKind& kind : editKinds()) {
        if (toLower(name) == kind.info.step)
            return attempting(fmt::format("do \"{}\"", text), readStepWords(kind, words));
        names.emplace_back(kind.info.step);
    }
    return fail(ErrorKind::BadArgument, "\"{}\" is not a step. The steps are {}.", name,
                joinAsSentence(names, names.size()));
}

Result<std::string> stepText(const Edit& edit)
{
    const Failure noStep = fail(ErrorKind::BadArgument, "{} has no step on the command line.", edit.name());
    const EditKind* kind = findEditKind(edit);
    if (kind == nullptr)
        return noStep;
    const StepForm form(*kind, edit);
    const StepForm defaults(*kind, kind->defaults);
    std::ostringstream text;
    text << kind->info.step;
    for (size_t index = 0; index < form.values.size(); ++index) {
        const EditParameter& value = form.values[index];
        if (mayBeLeftOut(value) && index + 1 == form.values.size() && value.words == defaults.values[index].words)
            break;
        if (value.words.empty())
            return noStep;
        // Only a file's name can look like a setting, and this is the same file.
        for (const std::string& word : value.words)
            appendStepWord(text, form.settingIn(word) != nullptr ? "./" + word : word);
    }
    for (size_t index = 0; index < form.settings.size(); ++index) {
        const EditParameter& setting = form.settings[index];
        if (!setting.words.empty() && setting.words != defaults.settings[index].words)
            appendStepWord(text, fmt::format("{}={}", setting.setting(), setting.words.front()));
    }
    return text.str();
}

std::string stepUsage(const EditKind& kind)
{
    std::string usage = kind.info.step;
    for (const EditParameter& each : kind.draft(kind.defaults).parameters)
        usage += ' ' + each.form;
    return usage;
}

std::string stepsHelp()
{
    std::string help = "Steps:\n";
    for (const EditKind& kind : editKinds())
        help += fmt::format("  {}\n      {}\n", stepUsage(kind), kind.info.help);
    EditPart part;
    help += "Settings (NAME=VALUE) may be left out. PART is any of\n ";
    for (const EditParameter& setting : partSettings(part))
        help += ' ' + setting.form;
    return help +
           "\nWithout one, a step takes every level. Mips follow a step that changes the finest level, unless it "
           "names\nthat with level=0. A VALUE is one number, or one for each channel: 1,0.5,0,1.";
}

} // namespace tb
