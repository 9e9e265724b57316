#pragma once

// A run of pictures of the same panes: through their layers, along a tensor's axis, or around a volume.

#include "base/Progress.h"
#include "view/Figure.h"

#include <filesystem>
#include <span>

namespace tb {

struct Series {
    /// Versions are the steps of a capture or a running program, which the caller loads.
    enum Kind : std::uint8_t { Layers, Mips, Slider, Turns, Versions };

    Kind kind = Layers;
    size_t count = 0;
    size_t axis = 0; ///< Of a slider.

    /// Then each picture has sources of its own.
    bool changesValues() const { return kind == Slider || kind == Versions; }
    bool operator==(const Series&) const = default;
};

inline constexpr size_t kUsualTurns = 36;
inline constexpr size_t kMostTurns = 3600;

/// Those that would give a pane several pictures, apart from Versions.
std::vector<Series> seriesFor(const FigurePane& pane);

/// The pane in one picture of the series, with its place in its title. A pane that has nothing to run through stays.
FigurePane paneInSeries(FigurePane pane, const Series& series, size_t index);

/// The sources of that picture. `inputs` are the pane's array, its reference and its overlay, as far as it has them.
/// They stay as they are.
Result<std::vector<Texture>> sourcesInSeries(const FigurePane& pane, std::vector<Texture> inputs, const Series& series,
                                             size_t index, Device& device, Progress& progress);

/// What the automatic ranges of a pane come to.
struct SeriesRanges {
    std::optional<ValueRange> own;
    std::optional<ValueRange> overlaid;
    bool hasNonFiniteErrors = false;

    void widen(const SeriesRanges& other);
};

/// True where the pane has a range that would change from picture to picture.
bool needsRanges(const FigurePane& pane, const Series& series);
/// Those of one picture.
Result<SeriesRanges> findRanges(const FigurePane& pane, const Series& series, std::span<const Texture> sources,
                                Device& device, Progress& progress);
/// Gives each pane the ranges that were found for it in all pictures. Panes that shared an automatic range still do.
void holdRanges(std::vector<FigurePane>& panes, std::span<const SeriesRanges> found);

/// name-000.png, name-001.png and so on.
std::vector<std::filesystem::path> seriesFiles(const std::filesystem::path& name, size_t count);
/// Says so where the files of a longer run lie beside those.
Notes noteRestOfLongerSeries(const std::filesystem::path& name, size_t count);

} // namespace tb
