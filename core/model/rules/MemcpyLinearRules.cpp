#include "base/Checked.h"
#include "model/rules/MemcpyRules.h"

namespace tb::rules {
namespace {

void checkPitchOfZero(MemcpyJudge& judge, MemcpyField pitch, size_t needed)
{
    const Memcpy& copy = judge.copy();
    const bool is2D = copy.api == MemcpyApi::Runtime2D;
    // The driver's calls take 0 as rows without padding.
    if (!is2D && !(judge.countsTexels() && (copy.size[1] > 1 || copy.size[2] > 1)))
        return;
    judge.refuse({"copy-pitch",
                  judge.stated(pitch) + (is2D && copy.size[1] == 1
                                             ? ". With one row, the runtime divides by it and the program crashes."
                                             : ", which the runtime refuses."),
                  "It counts the bytes from one row to the next."},
                 {{pitch, needed}});
}

void checkMemcpyPitch(MemcpyJudge& judge, size_t end)
{
    const MemcpyField pitch{MemcpyNumber::Pitch, end};
    const MemcpyField x = MemcpyField::position(end, 0);
    const Memcpy bytes = judge.bytes();
    const size_t given = bytes[pitch];
    const size_t needed = checkedAdd(bytes[x], bytes.size[0]);
    if (given == 0)
        return checkPitchOfZero(judge, pitch, needed);
    if (given >= needed)
        return;

    const MemcpyGrid grid = memcpyGrid(bytes.countingArray());
    const size_t element = grid.elementBytes;
    const std::string message =
        fmt::format("{}, less than the {} of a copied row{}.", judge.stated(pitch), counted(bytes.size[0], "byte"),
                    bytes[x] > 0 ? fmt::format(" plus the {} that {} skips", bytes[x], judge.name(x)) : "");
    if (const size_t skipped = judge.copy()[x];
        judge.countsTexels() && skipped % element == 0 && checkedAdd(skipped, bytes.size[0]) <= given)
        return judge.refuse({"copy-pitch", message,
                             fmt::format("With an array, {} counts {}s, not bytes.", judge.name(x), judge.unit(x))},
                            {{x, skipped / element}});
    const size_t fromTexels = checkedProduct(divideRoundingUp(given, grid.blockSide), element);
    if (fromTexels >= needed && given <= needed / 2)
        return judge.refuse({"copy-pitch", message, "A pitch counts bytes, not texels."}, {{pitch, fromTexels}});
    judge.refuse({"copy-pitch", message, "A pitch counts the bytes from one row to the next."}, {{pitch, needed}});
}

void checkImageRows(MemcpyJudge& judge, size_t end)
{
    const MemcpyField rows{MemcpyNumber::Rows, end};
    const MemcpyField y = MemcpyField::position(end, 1);
    const Memcpy bytes = judge.bytes();
    const size_t needed = checkedAdd(bytes[y], bytes.size[1]);
    const bool mayBeZero = !judge.countsTexels() || bytes.size[2] == 1;
    if (bytes[rows] >= needed || (bytes[rows] == 0 && mayBeZero))
        return;
    judge.refuse({"copy-rows",
                  fmt::format("{}, less than the {} of a copied image{}.", judge.stated(rows),
                              counted(bytes.size[1], judge.unit(rows)),
                              bytes[y] > 0 ? fmt::format(" plus the {} that {} skips", bytes[y], judge.name(y)) : ""),
                  fmt::format("It counts the {}s from one image to the next.", judge.unit(rows))},
                 {{rows, needed}});
}

/// Comes before the buffer's size, which this mistake overruns.
void warnOfTexelRows(MemcpyJudge& judge, size_t end)
{
    const MemcpyField rows{MemcpyNumber::Rows, end};
    const Memcpy bytes = judge.bytes();
    const MemcpyGrid grid = memcpyGrid(bytes.countingArray());
    if (grid.blockSide == 1 || bytes.size[2] == 1 || bytes[rows] != grid.texels[1] || bytes[rows] == grid.length[1] ||
        checkedAdd(bytes.ends[end].position[1], bytes.size[1]) > grid.length[1])
        return;
    const Problem mistake{"copy-rows-in-texels",
                          fmt::format("{}, the height in texels, but an image has {}: the copy leaves gaps between "
                                      "the images.",
                                      judge.stated(rows), counted(grid.length[1], "block row")),
                          "For a block format, it counts rows of 4x4 blocks."};
    const size_t buffer = bytes.ends[end].bufferBytes;
    if (buffer > 0 && describedSpan(bytes, end).last >= buffer)
        judge.refuse(mistake, {{rows, grid.length[1]}});
    else
        judge.warn(mistake, {{rows, grid.length[1]}});
}

void checkBufferSize(MemcpyJudge& judge, size_t end)
{
    const MemcpyEnd& memory = judge.copy().ends[end];
    const size_t needed = checkedAdd(describedSpan(judge.copy(), end).last, 1);
    if (needed == kOverflowedSize)
        return judge.refuse({"copy-buffer", fmt::format("The copy reaches beyond all of {}.", judge.endName(end)),
                             "Look for a negative or uninitialized position, pitch or height."});
    if (memory.bufferBytes == 0 || needed <= memory.bufferBytes)
        return;
    judge.refuse({"copy-buffer",
                  fmt::format("The copy needs {} of {}, and the buffer has {}.{}", counted(needed, "byte"),
                              judge.endName(end), memory.bufferBytes,
                              memory.memory == MemcpyMemory::Host
                                  ? " CUDA refuses that for pinned memory, and cannot see it in any other."
                                  : ""),
                  "Copy less, or allocate more."},
                 {{{MemcpyNumber::BufferBytes, end}, needed}});
}

} // namespace

void checkMemcpyLinearMemory(MemcpyJudge& judge)
{
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        if (judge.copy().takes({MemcpyNumber::Pitch, end}))
            checkMemcpyPitch(judge, end);
        if (judge.copy().takes({MemcpyNumber::Rows, end})) {
            checkImageRows(judge, end);
            warnOfTexelRows(judge, end);
        }
        if (!judge.copy().ends[end].isArray())
            checkBufferSize(judge, end);
    }
}

} // namespace tb::rules
