#include "base/rows.h"

#include <algorithm>

#include "base/threads.h"

namespace nd {
namespace {

// Narrower rows are packed end to end, so that the kernel is called once a tile.
constexpr int64_t SHORT_ROW = 24;

// Of the inputs that hold a single value, those that a kernel can take as one.
unsigned allowed(unsigned scalars, int arity) { return arity == 2 && scalars != 3 ? scalars : scalars & ~1u; }

// Operands that are contiguous or single values need no walk.
bool map_flat(Row row, const Array &out, const Array *in, int arity, int64_t grain) {
    unsigned scalars = 0;
    for (int i = 0; i < arity; ++i) {
        if (in[i]->contiguous && in[i].shape() == out.shape()) continue;
        if (in[i].size() != 1 || in[i].ndim() > out.ndim()) return false;
        scalars |= 1u << i;
    }
    if (!out->contiguous || allowed(scalars, arity) != scalars) return false;
    // One thread gains nothing by stopping between pieces, and no element depends on where they are cut.
    parallel_for(out.size(), thread_count() > 1 ? grain : INT64_MAX, [&](int64_t first, int64_t last) {
        const void *data[MOST_OPERANDS];
        for (int i = 0; i < arity; ++i)
            data[i] = in[i].data() + (scalars >> i & 1 ? 0 : first * in[i].item_size());
        row(out.data() + first * out.item_size(), data, scalars, last - first);
    });
    return true;
}

// The first operand is the output. Those that the kernel cannot take as they lie go through buffers.
void map_tile(Row row, const Tile &tile, const int64_t *sizes, int arity) {
    alignas(64) char buffers[MOST_OPERANDS][TILE_BYTES + 320];
    const auto copy = ND_BEST(copy_tile);
    const int64_t width = tile.width, height = tile.height;
    const bool joined = width < SHORT_ROW && height > 1;
    unsigned scalars = 0;
    for (int i = 0; i < arity; ++i)
        scalars |= unsigned(!tile.operands[i + 1].step && !(joined && tile.operands[i + 1].leap)) << i;
    scalars = allowed(scalars, arity);

    Plane planes[MOST_OPERANDS];
    for (int i = 0; i <= arity; ++i) {
        const Plane &given = planes[i] = tile.operands[i];
        if (scalars << 1 >> i & 1) continue;
        if (given.step == sizes[i] && (!joined || given.leap == width * sizes[i])) continue;
        planes[i] = {buffers[i], sizes[i], width * sizes[i]};
        if (i) copy(planes[i], tile.operands[i], width, height, sizes[i]);
    }
    for (int64_t y = 0; y < (joined ? 1 : height); ++y) {
        const void *data[MOST_OPERANDS];
        for (int i = 0; i < arity; ++i) data[i] = planes[i + 1].data + y * planes[i + 1].leap;
        row(planes[0].data + y * planes[0].leap, data, scalars, joined ? width * height : width);
    }
    if (planes[0].data == buffers[0]) copy(tile.operands[0], planes[0], width, height, sizes[0]);
}

// Tiles as small as the buffers read memory in runs too short to be prefetched. So a large transposed input
// is first copied to the output, where that is free to take it, and the kernel then works in place.
bool map_after_transposing(Row row, const Array &out, const Array *in, int arity, int64_t grain) {
    if (!out->contiguous || out.size() < 2 * GRAIN) return false;
    int64_t found = -1;
    for (int i = 0; i < arity; ++i) {
        if (in[i].data() == out.data()) return false;
        if (in[i].dtype() == out.dtype() && in[i].shape() == out.shape() && is_transposed(in[i])) found = i;
    }
    if (found < 0) return false;
    copy_into(out, in[found]);
    Arrays operands(in, in + arity);
    operands[found] = out;
    map_rows(row, out, operands.data(), arity, grain);
    return true;
}

} // namespace

void map_rows(Row row, const Array &out, const Array *in, int arity, int64_t grain) {
    if (map_flat(row, out, in, arity, grain) || map_after_transposing(row, out, in, arity, grain)) return;
    Arrays operands{out};
    int64_t sizes[MOST_OPERANDS] = {out.item_size()};
    for (int i = 0; i < arity; ++i) {
        operands.push_back(in[i]);
        sizes[i + 1] = in[i].item_size();
    }
    const int64_t most = TILE_BYTES / *std::max_element(sizes, sizes + MOST_OPERANDS);
    for_each_tile(out.shape(), operands, most, grain,
                  [&](const Tile &tile) { map_tile(row, tile, sizes, arity); });
}

} // namespace nd
