#include "app/cli/RemedyText.h"

#include <fmt/format.h>

namespace tb::cli {
namespace {

/// Braces stand for the remedy's value.
std::string_view sentenceFor(const Remedy& remedy)
{
    switch (remedy.setting) {
    case Setting::None: break;
    case Setting::Format: return "To take the nearest values that 32 bits hold, give --format {}.";
    case Setting::Channels: return "To take the first {0} alone, give --channels {0}.";
    case Setting::Slices: return "To take the first frame alone, give --slices {}.";
    case Setting::Entry:
        return remedy.value.empty() ? "Choose one with --entry NAME." : "To take this layer alone, give --entry {}.";
    case Setting::Index: return "To choose a slice, give --index.";
    case Setting::TiffPage: return "Load one with --page N.";
    case Setting::Axes: return "The axes can be named with --axes.";
    case Setting::FaceFile: return "To assign a file, give --face-file {}=FILE.";
    case Setting::RawLayout: return "For headerless data, give --raw-format and --raw-size.";
    case Setting::RawIgnoreRest: return "To leave the rest unread, give --raw-ignore-rest.";
    case Setting::KeepValues: return "To take the codes as they are, give --keep-values.";
    case Setting::SliceGrid: return "To cut it when loading, give --grid {}.";
    case Setting::LevelFiles: return "To take the first of them as the finest, give --level-files yes.";
    case Setting::NoLevelFiles: return "If they are no levels, give --level-files no.";
    case Setting::Clamping: return "To clamp them, give --keep-values.";
    case Setting::Replace: return "Give --force to replace it.";
    case Setting::OutputPath: return "Save it under another name.";
    case Setting::Level: return "To leave them out, give --level {}.";
    case Setting::Normalize: return "Give --normalize to scale them to fit, or --keep-values to clamp and round them.";
    case Setting::NormalizeOrRetag:
        return "Give --normalize to scale them to fit, or --keep-values to clamp them; if they are light, give "
               "--content color.";
    }
    return {};
}

} // namespace

std::string withRemedy(const std::string& text, const Remedy& remedy)
{
    return remedy.empty() ? text : text + ' ' + fmt::format(fmt::runtime(sentenceFor(remedy)), remedy.value);
}

} // namespace tb::cli
