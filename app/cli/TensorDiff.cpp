#include "app/cli/TensorDiff.h"

#include "app/cli/ArrayReport.h"
#include "io/TensorDecoder.h"
#include "measure/ComparisonBasis.h"
#include "measure/TensorComparison.h"
#include "model/Validation.h"

namespace tb::cli {
namespace {

using BothInputs = std::array<TensorInput, 2>;

/// A file of one nameless tensor may be compared with an entry of another.
Result<std::optional<TensorInput>> listSide(const ImportRequest& both, size_t side)
{
    ImportRequest request = requestForSide(both, side);
    const std::string entry = std::exchange(request.reading.entry, {});
    Result<std::optional<TensorInput>> plain = listInputTensors(request);
    if (entry.empty() || (plain && (!*plain || (*plain)->file.entries.front().info.name.empty())))
        return plain;
    request.reading.entry = entry;
    return listInputTensors(request);
}

/// True for a picture's codes and floats that hold such codes, rather than light.
Result<bool> haveOneScale(const BothInputs& inputs, Progress& progress)
{
    const Tensor a = TB_TRY(inputs[0].file.entries[0].open(progress));
    const Tensor b = TB_TRY(inputs[1].file.entries[0].open(progress));
    const TensorDifference found = TB_TRY(subtractTensors(a, b.describedAs({b.info().type, a.info().shape}), progress));
    return found.rmse() < std::ranges::min(found.largestMagnitudes) / 4;
}

Result<bool> areBetterAsArrays(Invocation& invocation, const BothInputs& inputs, const ImportRequest& request)
{
    if (inputs[0].file.entries.size() > 1 || inputs[1].file.entries.size() > 1 || !request.reading.entry.empty() ||
        inputs[0].file.entries[0].info.tensor.count() == 0 || inputs[1].file.entries[0].info.tensor.count() == 0)
        return false;
    Notes ignored;
    const ChosenSlice a = TB_TRY(describeEntry(inputs[0], 0, request, ignored));
    const ChosenSlice b = TB_TRY(describeEntry(inputs[1], 0, request, ignored));
    if (!a.slice.isWhole() || !b.slice.isWhole() || isComplex(a.slice.tensor.type) || isComplex(b.slice.tensor.type))
        return false;
    Device& device = *TB_TRY(invocation.device());
    const size_t room = TB_TRY(device.memory()).free / 3;
    const auto fits = [&](const SliceInfo& slice) {
        return checkCreatable(slice.descriptor(), device.limits()) && arrayBytes(slice.descriptor()) <= room;
    };
    const std::pair channels = std::minmax({a.slice.channels(), b.slice.channels()});
    const bool isPadded = channels.first == 3 && channels.second == 4;
    if (!fits(a.slice) || !fits(b.slice) || (channels.first != channels.second && !isPadded))
        return false;
    // The same picture may lie in two orders, or under two curves.
    if (!areComparable(a.slice.tensor, b.slice.tensor))
        return checkComparable(a.slice.descriptor(), b.slice.descriptor()).has_value();
    if (!request.keepValues && a.tags.transfer != b.tags.transfer && a.tags.isColor() && b.tags.isColor())
        return !TB_TRY(haveOneScale(inputs, invocation.progress()));
    // An array of three channels has a fourth, which no figure may count.
    return a.slice.isSameAsArray() && b.slice.isSameAsArray() && channels.first != 3;
}

/// An entry's figures, and the values that its SSIM would need.
struct OpenComparison {
    ComparedEntry entry;
    std::optional<TensorPair> tensors;
};

Result<OpenComparison> compareEntries(Invocation& invocation, const BothInputs& inputs, std::array<size_t, 2> entries,
                                      const ImportRequest& request, const DiffOptions& options)
{
    Progress& progress = invocation.progress();
    const EntryInfo& a = inputs[0].file.entries[entries[0]].info;
    const EntryInfo& b = inputs[1].file.entries[entries[1]].info;
    const auto unlike = [&](const TensorInfo& first, const TensorInfo& second) {
        const std::string where = a.name.empty() ? "" : fmt::format(" in \"{}\"", printable(a.name));
        Comparison apart = infinitelyApart();
        apart.mismatches = {
            fmt::format("The tensors differ{}: {} against {}.", where, summary(first), summary(second))};
        return OpenComparison{{a.name, apart}};
    };
    if (a.tensor.count() == 0 || b.tensor.count() == 0)
        return a.tensor.shape == b.tensor.shape ? OpenComparison{{a.name, {1}}} : unlike(a.tensor, b.tensor);
    std::vector<TaggedSlice> sides;
    for (size_t side = 0; side < inputs.size(); ++side) {
        Notes notes;
        const TaggedSlice whole = TB_TRY(openEntry(inputs[side], entries[side], request, notes, progress));
        sides.push_back(TB_TRY(pickedPart(whole, request.reading.slice)));
        if (side == 0 && request.reading.slice.picksPart())
            invocation.report().notes(notes);
    }
    const TensorSlice& first = sides[0].slice;
    if (!areComparable(first.tensor.info(), sides[1].slice.tensor.info()))
        return unlike(first.tensor.info(), sides[1].slice.tensor.info());
    const Descriptor descriptor = first.info().descriptor();
    TensorPair tensors(first, sides[1].slice.tensor);
    const std::string attempt = a.name.empty() ? "compare that part" : fmt::format("compare \"{}\"", printable(a.name));
    if (const std::optional<Region> region = TB_TRY(attempting(attempt, options.regionOf(descriptor))))
        tensors = TB_TRY(tensors.within(*region, true));
    Comparison comparison = TB_TRY(tensors.compare(options.request, progress));
    comparison.mismatches = geometryMismatches(sides[0].tags, sides[1].tags);
    return OpenComparison{{a.name, comparison, descriptor}, tensors};
}

/// The names of the archives' members that are no tensors, and have the same bytes in both.
Result<std::set<std::string>> equalMembers(const BothInputs& inputs, Progress& progress)
{
    std::set<std::string> equal;
    for (const TensorEntry& own : inputs[0].file.entries) {
        for (const TensorEntry& other : inputs[1].file.entries) {
            if (own.info.member.empty())
                break;
            if (own.info.member != other.info.member)
                continue;
            const Tensor a = TB_TRY(own.open(progress));
            const Tensor b = TB_TRY(other.open(progress));
            if (a.info().shape == b.info().shape && TB_TRY(subtractTensors(a, b, progress)).maxAbs == 0)
                equal.insert(own.info.name);
        }
    }
    return equal;
}

/// Of the entries that are skipped, only those that may hold tensors keep the files from being called identical.
Result<void> accountForSkipped(Invocation& invocation, const BothInputs& inputs, ComparedTensors& compared)
{
    const std::set<std::string> equal = TB_TRY(equalMembers(inputs, invocation.progress()));
    for (size_t side = 0; side < inputs.size(); ++side) {
        std::vector<EntryInfo> hiding = inputs[side].file.list();
        std::erase_if(hiding,
                      [&](const EntryInfo& entry) { return entry.skipped.empty() || equal.contains(entry.name); });
        if (hiding.empty())
            continue;
        std::erase_if(hiding, [](const EntryInfo& entry) { return !entry.hidesValues; });
        if (hiding.empty())
            noteSkipped(invocation.report(), inputs[side], side == 0 ? "A" : "B");
        else
            compared.uncompared.push_back({side == 0,
                                           Omission::Kind::Entries,
                                           fmt::format("{} also has {}", side == 0 ? "A" : "B", skippedNames(hiding)),
                                           {Setting::Entry}});
    }
    if (!compared.uncompared.empty() && haveEqualSources({.path = inputs[0].path}, {.path = inputs[1].path}))
        compared.uncompared.clear();
    return {};
}

} // namespace

Result<std::optional<ComparedTensors>> compareTensorInputs(Invocation& invocation, const ImportRequest& both,
                                                           const DiffOptions& options)
{
    std::optional<TensorInput> a = TB_TRY(listSide(both, 0));
    std::optional<TensorInput> b = TB_TRY(listSide(both, 1));
    if (!a || !b)
        return std::nullopt;
    const BothInputs inputs{std::move(*a), std::move(*b)};
    if (const Index &first = inputs[0].file.entries[inputs[0].chosen.front()].info.tensor.shape,
        &second = inputs[1].file.entries[inputs[1].chosen.front()].info.tensor.shape;
        !inputs[0].hasSeveral() && !inputs[1].hasSeveral() && first != second)
        invocation.report().notes({fmt::format("A has the shape {}, and B {}.", shapeText(first), shapeText(second))});
    if (TB_TRY(areBetterAsArrays(invocation, inputs, both)))
        return std::nullopt;

    Device& host = *TB_TRY(invocation.hostDevice());
    ComparedTensors compared;
    if (both.reading.entry.empty())
        TB_TRY(accountForSkipped(invocation, inputs, compared));
    const bool arePaired = !inputs[0].hasSeveral() && !inputs[1].hasSeveral();
    const auto nameOf = [&](size_t side, size_t entry) {
        return arePaired ? "" : inputs[side].file.entries[entry].info.name;
    };
    std::map<std::string, size_t> others;
    for (const size_t entry : inputs[1].chosen)
        others[nameOf(1, entry)] = entry;
    std::array<std::vector<std::string>, 2> unpaired;
    std::optional<TensorPair> ofWorst;
    const auto add = [&](OpenComparison found) {
        if (compared.entries.empty() ||
            options.rankOf(found.entry.comparison) > options.rankOf(compared.entries[compared.worst].comparison)) {
            compared.worst = compared.entries.size();
            ofWorst = std::move(found.tensors);
        }
        compared.entries.push_back(std::move(found.entry));
    };
    const auto addUnpaired = [&](size_t side, const std::string& name) {
        unpaired[side].push_back(fmt::format("\"{}\"", printable(name)));
        add({{name, infinitelyApart()}});
    };
    for (const size_t entry : inputs[0].chosen) {
        if (const auto other = others.extract(nameOf(0, entry)))
            add(TB_TRY(compareEntries(invocation, inputs, {entry, other.mapped()}, both, options)));
        else
            addUnpaired(0, nameOf(0, entry));
    }
    for (const auto& [name, entry] : others)
        addUnpaired(1, name);
    for (size_t side = 0; side < unpaired.size(); ++side) {
        if (!unpaired[side].empty())
            compared.mismatches.push_back(
                fmt::format("Only {} has {}.", side == 0 ? "A" : "B", joinAsSentence(unpaired[side])));
    }
    if (ofWorst)
        TB_TRY(ofWorst->addSsim(compared.entries[compared.worst].comparison, host, invocation.progress()));
    return compared;
}

} // namespace tb::cli
