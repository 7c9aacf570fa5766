#include "base/loop.h"

#include <algorithm>

#include "base/threads.h"
#include "base/tiles.h"

namespace nd {
namespace {

// The axes to walk, innermost first, with those of length 1 dropped and neighbours merged where they can be.
class Walk {
public:
    Walk(const Dims &shape, const Arrays &operands, bool any_order) : width_(operands.size()) {
        Small<Dims, 4> strides;
        for (const Array &each : operands) {
            strides.push_back(broadcast_strides(each, shape));
            starts_.push_back(each.data());
        }
        Dims order;
        for (int64_t axis = shape.size(); axis-- > 0;) {
            if (shape[axis] == 1) continue;
            int64_t at = order.size();
            while (any_order && at && strides[0][axis] &&
                   std::abs(strides[0][axis]) < std::abs(strides[0][order[at - 1]]))
                --at;
            order.insert(at, axis);
        }
        for (int64_t axis : order) {
            bool merges = !lengths_.empty();
            for (int64_t i = 0; merges && i < width_; ++i)
                merges = strides[i][axis] * operands[i].item_size() ==
                         steps(lengths_.size() - 1)[i] * lengths_.back();
            if (merges) {
                lengths_.back() *= shape[axis];
                continue;
            }
            lengths_.push_back(shape[axis]);
            for (int64_t i = 0; i < width_; ++i) steps_.push_back(strides[i][axis] * operands[i].item_size());
        }
        if (lengths_.empty()) {
            lengths_.push_back(1);
            for (const Array &each : operands) steps_.push_back(each.item_size());
        }
    }

    // Covers the elements from `first` up to `last`, counted in the order of the walk.
    void run(int64_t first, int64_t last, Fn<RowFunction> row) const {
        Small<char *, 4> data = starts_;
        Dims place = lengths_;
        for (int64_t axis = 0, rest = first; axis < lengths_.size(); rest /= lengths_[axis++]) {
            place[axis] = rest % lengths_[axis];
            move(data.data(), axis, place[axis]);
        }
        while (true) {
            int64_t count = std::min(lengths_[0] - place[0], last - first);
            row(data.data(), steps(0), count);
            if ((first += count) == last) return;
            int64_t axis = 0;
            do {
                move(data.data(), axis, -place[axis]);
                place[axis++] = 0;
            } while (place[axis] + 1 == lengths_[axis]);
            ++place[axis];
            move(data.data(), axis, 1);
        }
    }

    void run_tiles(int64_t most, int64_t grain, Fn<void(const Tile &)> body) {
        if (lengths_.size() == 1) {
            lengths_.push_back(1);
            for (int64_t i = 0; i < width_; ++i) steps_.push_back(0);
        }
        const int64_t across = crossing_axis();
        swap_with_second(across ? across : lengths_[0] * lengths_[1] < FEW ? longest_outer_axis() : 1);
        // Where an operand is transposed, each of its cache lines should be used up within one tile.
        const int64_t rows = across ? std::min(lengths_[1], std::max<int64_t>(most / 128, 16)) : 1;
        const int64_t width = std::min(lengths_[0], most / rows);
        const int64_t height = std::min(lengths_[1], most / width);
        Dims counts = lengths_;
        counts[0] = (lengths_[0] - 1) / width + 1;
        counts[1] = (lengths_[1] - 1) / height + 1;
        parallel_for(count_of(counts), grain / (width * height), [&](int64_t first, int64_t last) {
            Tile tile;
            for (int64_t index = first; index < last; ++index) {
                for (int64_t i = 0; i < width_; ++i)
                    tile.operands[i] = {starts_[i], steps(0)[i], steps(1)[i]};
                for (int64_t axis = 0, rest = index; axis < counts.size(); rest /= counts[axis++]) {
                    const int64_t at = rest % counts[axis] * (axis == 0 ? width : axis == 1 ? height : 1);
                    if (axis == 0) tile.width = std::min(width, lengths_[0] - at);
                    if (axis == 1) tile.height = std::min(height, lengths_[1] - at);
                    for (int64_t i = 0; i < width_; ++i) tile.operands[i].data += at * steps(axis)[i];
                }
                body(tile);
            }
        });
    }

private:
    // Too few elements to be worth a tile.
    static constexpr int64_t FEW = 64;

    // An axis along which some operand's elements are closer than along the first, or else 0.
    int64_t crossing_axis() const {
        int64_t found = 0;
        for (int64_t i = 0; !found && i < width_; ++i)
            for (int64_t axis = 1; axis < lengths_.size(); ++axis)
                if (steps(axis)[i] && std::abs(steps(axis)[i]) < std::abs(steps(found)[i])) found = axis;
        return found;
    }
    int64_t longest_outer_axis() const {
        return std::max_element(lengths_.begin() + 1, lengths_.end()) - lengths_.begin();
    }
    void swap_with_second(int64_t axis) {
        std::swap(lengths_[1], lengths_[axis]);
        for (int64_t i = 0; i < width_; ++i) std::swap(steps_[width_ + i], steps_[axis * width_ + i]);
    }
    const int64_t *steps(int64_t axis) const { return steps_.data() + axis * width_; }
    void move(char **data, int64_t axis, int64_t by) const {
        for (int64_t i = 0; i < width_; ++i) data[i] += by * steps(axis)[i];
    }

    int64_t width_;
    Small<char *, 4> starts_;
    Dims lengths_;
    Small<int64_t, 16> steps_;
};

} // namespace

void for_each_row(const Dims &shape, const Arrays &operands, Fn<RowFunction> row, int64_t grain) {
    int64_t count = count_of(shape);
    Walk walk(shape, operands, true);
    parallel_for(count, grain, [&](int64_t first, int64_t last) { walk.run(first, last, row); });
}

void for_each_row_in_order(const Dims &shape, const Arrays &operands, Fn<RowFunction> row) {
    int64_t count = count_of(shape);
    Walk walk(shape, operands, false);
    if (count) walk.run(0, count, row);
}

void for_each_tile(const Dims &shape, const Arrays &operands, int64_t most, int64_t grain,
                   Fn<void(const Tile &)> body) {
    Walk walk(shape, operands, true);
    if (count_of(shape)) walk.run_tiles(most, grain, body);
}

} // namespace nd
