#include "capture/ShapeGuess.h"

#include "tensor/Slicing.h"

namespace tb {
namespace {

// The scores of the kinds of evidence. The grid and the data add to those that come from integers.
constexpr int kStated = 95;
constexpr int kIntegers = 60;
constexpr int kDataAlone = 55;
constexpr int kGridAlone = 50;
constexpr int kCountAlone = 48;
constexpr int kPitchAlone = 45;
constexpr int kFlat = 30;
constexpr int kOneInteger = 22;

std::string argumentsText(const BufferEvidence::Launch& launch, const Index& values)
{
    std::vector<std::string> texts;
    for (const size_t value : values)
        texts.push_back(std::to_string(value));
    return fmt::format("the argument{} {} of {}", values.size() > 1 ? "s" : "", joinAsSentence(texts), launch.kernel);
}

BufferLayout layoutOfSize(const Index& size, size_t offset)
{
    return {
        .shape = {size.rbegin(), size.rend()}, .axes = std::string("dhw").substr(3 - size.size()), .offset = offset};
}

size_t productOf(const Index& size)
{
    return TensorInfo{ElementType::U8, size}.count();
}

std::vector<BufferEvidence::Run> runsOf(const BufferEvidence& evidence, const CapturedBuffer& buffer)
{
    // The frameworks round a tensor's bytes up to this.
    constexpr size_t kPoolUnit = 512;
    std::vector<BufferEvidence::Run> runs = evidence.runs;
    if (!buffer.isInPool) {
        std::erase_if(runs, [&](const auto& run) { return run.bytes < buffer.bytes / 2 && buffer.kind != "mapped"; });
        runs.insert(runs.begin(), {0, buffer.bytes});
        return runs;
    }
    if (runs.empty() && evidence.writtenBytes > 0) {
        // The agent finds changes in pieces of 16 bytes.
        const size_t bytes = std::min(roundUp(evidence.writtenBytes, kPoolUnit), buffer.bytes);
        runs.push_back({0, bytes, bytes - std::min(evidence.writtenBytes, bytes) + 15});
    }
    if (evidence.runs.empty())
        runs.push_back({0, buffer.bytes, kPoolUnit - 1});
    return runs;
}

} // namespace

ShapeGuess::ShapeGuess(const BufferEvidence& evidence, const CapturedBuffer& buffer, ValueType type,
                       std::string typeFrom, RowLikeness likeness)
    : m_evidence(evidence), m_bytes(buffer.bytes), m_type(type), m_typeFrom(std::move(typeFrom)),
      m_texelBytes(elementBytes(type.element) * type.channels), m_likeness(std::move(likeness)),
      m_runs(runsOf(evidence, buffer)), m_rowLength(m_likeness.findRowLength(m_runs.front().bytes / m_texelBytes))
{
    for (const BufferEvidence::Rows& rows : evidence.rows)
        addRows(rows);
    if (Notes unused; evidence.shape && evidence.shape->first.size() > 1) {
        const auto& [shape, kernel] = *evidence.shape;
        const Result<Slicing> slicing = chooseSlicing({type.element, shape}, {}, {}, {}, unused);
        add({.shape = shape, .axes = slicing.value_or(Slicing()).axes}, 1, "what CuPy passed to " + kernel, kStated);
    }
    for (const Launch& launch : evidence.launches) {
        addIntegers(launch);
        addPaddedRows(launch);
        addGrid(launch);
    }
    addFromData();
    addFlat();
}

void ShapeGuess::add(BufferLayout layout, size_t channels, std::string from, int score)
{
    layout.type = m_type.element;
    if (channels > 1) {
        layout.shape.push_back(channels);
        layout.axes += role::kChannel;
    }
    if (checkLayout(layout, m_bytes))
        m_guesses.push_back({layout.simplified(), m_typeFrom, std::move(from), score});
}

bool ShapeGuess::isTransposed(const Index& size) const
{
    return size.size() == 2 && size[0] != size[1] && m_rowLength == size[1];
}

int ShapeGuess::supportFor(const Index& size, size_t rowTexels, const Launch* launch) const
{
    int support = size.size() > 1 && m_likeness.isRowLength(rowTexels) ? 15 : isTransposed(size) ? -10 : 0;
    // A grid of one axis fits only as a block for each row.
    if (launch != nullptr && launch->grid[1] == 1 && launch->block[1] == 1)
        return support + (size.size() == 2 && launch->grid[0] == size[1] ? 6 : 0);
    for (size_t axis = 0; launch != nullptr && axis < size.size(); ++axis) {
        const size_t blocks = launch->grid[axis];
        const size_t threads = std::max<size_t>(launch->block[axis], 1);
        support += blocks == divideRoundingUp(size[axis], threads) || blocks == size[axis] ? 6 : 0;
    }
    return support;
}

void ShapeGuess::addSize(const Index& size, const std::string& from, int score, const Launch* launch)
{
    const size_t once = checkedProduct(productOf(size), m_texelBytes);
    for (const Run& run : m_runs) {
        const size_t times = once <= run.bytes && run.bytes - once <= run.slack ? 1 : run.bytes / once;
        if (times == 0 || run.bytes - times * once > run.slack ||
            (times > 1 && (size.size() == 1 || run.slack >= once)))
            continue;
        BufferLayout layout = layoutOfSize(size, run.offset);
        // Many sizes fit several times by chance, as does a coarse level of a pyramid.
        const int most = times == 1 ? INT_MAX - 1 : times <= 4 && size.size() == 2 ? kIntegers + 4 : kGridAlone;
        if (times <= 4 && times > 1 && m_type.channels == 1 && !isComplex(m_type.element)) {
            const int interleaved = score - (m_type.element == ElementType::U8 ? 4 : 8);
            add(layout, times, from, std::min(interleaved + supportFor(size, size[0] * times, launch), most + 1));
        }
        if (times > 1) {
            layout.shape.insert(layout.shape.begin(), times);
            layout.axes.insert(0, 1, size.size() == 2 ? role::kLayer : role::kSlider);
        }
        const int penalty = times == 1 ? 0 : times <= 4 ? 9 : 24;
        add(layout, m_type.channels, from, std::min(score - penalty + supportFor(size, size[0], launch), most));
    }
}

void ShapeGuess::addLike(const Index& shape, const std::string& from, int score)
{
    const size_t before = m_guesses.size();
    const Index size(shape.rbegin(), shape.rend());
    if (size.size() == 2 || size.size() == 3)
        addSize(isTransposed(size) ? shape : size, isTransposed(size) ? from + ", and the likeness of its rows" : from,
                score);
    // The data has had its say in the other's score.
    for (LayoutGuess& guess : std::span(m_guesses).subspan(before))
        guess.score = std::min(guess.score, score);
}

void ShapeGuess::addRows(const BufferEvidence::Rows& rows)
{
    if (rows.pitch == 0)
        return;
    const size_t width = rows.width / m_texelBytes;
    const size_t reach =
        checkedProduct(rows.depth > 1 ? rows.imagePitch : rows.pitch, rows.depth > 1 ? rows.depth : rows.height);
    const bool isWhole = reach > m_runs.front().bytes / 2 && (2 * rows.width > rows.pitch || rows.pitch <= kKiB);
    BufferLayout layout =
        layoutOfSize(rows.depth > 1 ? Index{width, rows.height, rows.depth} : Index{width, rows.height}, rows.offset);
    layout.pitch = rows.pitch;
    layout.imagePitch = rows.depth > 1 ? rows.imagePitch : 0;
    if (rows.width % m_texelBytes == 0) {
        // Kernels are told the width in texels.
        const auto isArgument = [&](size_t value) {
            return std::ranges::any_of(
                m_evidence.launches, [&](const Launch& each) { return std::ranges::count(each.integers, value) > 0; });
        };
        const int score = isWhole ? kStated + (rows.depth > 1 ? 2 : 0) : kPitchAlone - 2;
        add(layout, m_type.channels, rows.from, score);
        for (size_t channels = 2; channels <= 4 && m_type.channels == 1 && !isArgument(width); ++channels) {
            layout.shape.back() = width / channels;
            if (width % channels == 0 && isArgument(width / channels))
                add(layout, channels, rows.from, score + 1);
        }
    }
    if (rows.pitch % m_texelBytes == 0 && m_runs.front().bytes / rows.pitch > 1)
        add(layoutOfSize({rows.pitch / m_texelBytes, m_runs.front().bytes / rows.pitch}, 0), m_type.channels,
            "the pitch of " + rows.from, kPitchAlone);
}

void ShapeGuess::addIntegers(const Launch& launch)
{
    const std::vector<size_t>& all = launch.integers;
    const bool isFlat = launch.grid[1] == 1 && launch.block[1] == 1;
    const bool isToldCount = isFlat && std::ranges::count(all, m_runs.front().bytes / m_texelBytes) > 0;
    // A width mostly stands just before its height. Under a grid of one axis, rows come first as often, but are the
    // fewer. A stencil's buffers may have a halo.
    const auto offer = [&](const Index& places) {
        Index size;
        for (const size_t place : places)
            size.push_back(all[place]);
        const auto [first, last] = std::ranges::minmax(places);
        const int order = ((isFlat && size.size() == 2 ? size[0] >= size[1] : std::ranges::is_sorted(places)) ? 3 : 0) +
                          (last - first < places.size() ? 2 : 0) - (isToldCount ? 18 : 0);
        const std::string from = argumentsText(launch, first == last ? Index{all[first]} : size);
        const int score = kIntegers + order + (size.size() == 3 ? 2 : 0) - (first == last ? 7 : 0) -
                          (std::ranges::count_if(size, [](size_t length) { return length <= 4; }) > 1 ? 40 : 0);
        addSize(size, from, score, &launch);
        const size_t widestHalo = std::min<size_t>(std::ranges::min(size) / 8, 8);
        for (size_t halo = 1; halo <= widestHalo && last - first < places.size(); ++halo) {
            std::ranges::for_each(size, [](size_t& length) { length += 2; });
            if (std::ranges::count(m_runs, checkedProduct(productOf(size), m_texelBytes), &Run::bytes) > 0)
                addSize(size, fmt::format("{}, and a border of {}", from, halo), score - 12);
        }
    };
    for (size_t first = 0; first < all.size(); ++first) {
        addSize({all[first]}, argumentsText(launch, {all[first]}), kCountAlone);
        offer({first, first, first});
        for (size_t second = 0; second < all.size(); ++second)
            offer({first, second});
        for (Index three{first, first + 1, first + 2}; first + 2 < all.size();) {
            offer(three);
            if (!std::ranges::next_permutation(three).found)
                break;
        }
        const size_t texels = m_runs.front().bytes / m_texelBytes;
        if (all[first] >= texels || texels % all[first] != 0)
            continue;
        const size_t each = texels / all[first];
        addSize({all[first], each}, argumentsText(launch, {all[first]}), kOneInteger, &launch);
        // So many structures, with a thread for each.
        if (isFlat && m_typeFrom == kLookOfValues && each <= 64 &&
            launch.grid[0] == divideRoundingUp(all[first], std::max<size_t>(launch.block[0], 1)))
            add(layoutOfSize({each, all[first]}, 0), m_type.channels, argumentsText(launch, {all[first]}),
                kDataAlone + 1);
    }
}

/// For a width, a height and a stride, which counts texels or bytes, and comes first or last.
void ShapeGuess::addPaddedRows(const Launch& launch)
{
    const std::vector<size_t>& all = launch.integers;
    for (size_t at = 0; at + 2 < all.size(); ++at) {
        for (const auto& [w, h, s] : {std::array{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {2, 1, 0}}) {
            const Index size{all[at + w], all[at + h]};
            for (const size_t pitch : {all[at + s], all[at + s] * m_texelBytes}) {
                const size_t row = size[0] * m_texelBytes;
                if (pitch <= row || pitch - row >= 512 || pitch % 32 != 0)
                    continue;
                // A buffer may be larger than what one launch uses of it.
                const int support = supportFor(size, pitch / m_texelBytes, &launch);
                const bool isWhole = checkedProduct(pitch, size[1]) == m_runs.front().bytes;
                if (!isWhole && support < 12)
                    continue;
                BufferLayout layout = layoutOfSize(size, 0);
                layout.pitch = pitch;
                add(layout, m_type.channels, argumentsText(launch, {size[0], size[1], all[at + s]}),
                    isWhole ? kIntegers + 7 + support : kFlat - 2);
            }
        }
    }
}

/// The last block along each axis may reach beyond the data.
void ShapeGuess::addGrid(const Launch& launch)
{
    const auto threads = [&](size_t axis) { return checkedProduct(launch.grid[axis], launch.block[axis]); };
    const auto isCovered = [&](size_t length, size_t axis) {
        return length > 1 && divideRoundingUp(length, std::max<size_t>(launch.block[axis], 1)) == launch.grid[axis];
    };
    const std::string from = "the grid of " + launch.kernel;
    const size_t texels = m_runs.front().bytes / m_texelBytes;
    for (size_t width = threads(0); threads(1) > 1 && isCovered(width, 0) && width + kKiB > threads(0); --width) {
        if (texels % width == 0 && isCovered(texels / width, 1) && threads(2) == 1)
            addSize({width, texels / width}, from, kGridAlone);
    }
    if (threads(0) > 0 && threads(1) > 1 && threads(2) > 1)
        addSize({threads(0), threads(1), threads(2)}, from, kGridAlone);
}

void ShapeGuess::addFromData()
{
    const Run& run = m_runs.front();
    const size_t texels = run.bytes / m_texelBytes;
    const std::optional<size_t> width = m_rowLength;
    if (!width)
        return;
    // A few short rows are alike in any wave.
    const int score = std::min(*width, texels / *width) < 16 ? kFlat - 1 : kDataAlone;
    const std::string from = "the likeness of its rows";
    add(layoutOfSize({*width, texels / *width}, run.offset), m_type.channels, from, score);
    // A picture that repeats itself looks the same, so a volume comes first only if it is a cube.
    if (const std::optional<size_t> image = m_likeness.findRowLength(texels, *width))
        add(layoutOfSize({*width, *image / *width, texels / *image}, run.offset), m_type.channels, from,
            score + (*image == *width * *width ? 1 : -1));
}

void ShapeGuess::addFlat()
{
    const Run& run = m_runs.front();
    const std::string from = run.slack == 0 ? "its size" : "the range after the pointer";
    add(layoutOfSize({run.bytes / m_texelBytes}, 0), m_type.channels, from, kFlat);
    add(layoutOfSize({m_bytes / m_texelBytes}, 0), m_type.channels, from, 2);
    m_guesses.push_back({{ElementType::U8, {m_bytes}, "w"}, "nothing", from, 0});
}

std::vector<LayoutGuess> ShapeGuess::ranked() const
{
    constexpr size_t kMostGuesses = 8;
    std::vector<LayoutGuess> all = m_guesses;
    std::ranges::stable_sort(all, std::greater(), &LayoutGuess::score);
    // Pixels are often packed into an unsigned int.
    if (LayoutGuess packed = all.front(); m_type == ValueType{ElementType::U32} &&
                                          packed.layout.type == m_type.element &&
                                          packed.layout.axes.ends_with(role::kX)) {
        packed.layout.type = ElementType::U8;
        packed.layout.shape.push_back(4);
        packed.layout.axes += role::kChannel;
        packed.typeFrom += ", taken as four bytes";
        all.insert(all.begin() + 1, packed);
    }
    std::vector<LayoutGuess> kept;
    for (const LayoutGuess& guess : all) {
        if ((kept.size() < kMostGuesses || guess.score == kFlat) &&
            std::ranges::count(kept, guess.layout, &LayoutGuess::layout) == 0)
            kept.push_back(guess);
    }
    return kept;
}

} // namespace tb
