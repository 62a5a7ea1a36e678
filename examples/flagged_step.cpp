// One step of a tree whose lines carry their own flag: wait for two children, add, and send to two parents.
// A 16-byte line arrives whole, so there is no fence and no barrier. Each of the five nodes is a block.
#include "portable/portable.hpp"

using gfxgen::scope;
using namespace portable;

struct alignas(16) line { unsigned data[3], flag; };

using link_span = gfxgen::global_span<line, scope::system>;

constexpr unsigned depth = 4, flag = 7;

// All four loads are issued before any flag is looked at, so that they can be in flight together.
ON_DEVICE bool receive(line (&got)[depth], link_span from, unsigned at) {
    return keep_trying([&] {
        for (unsigned k = 0; k < depth; ++k) got[k] = from.load(at + k * block_size());
        bool ready = true;
        for (const line& one : got) ready &= one.flag == flag;
        return ready;
    });
}

// The links are four runs of `count` lines: from each child, and then to each parent.
KERNEL tree(line* memory, unsigned count, unsigned* totals) {
    const link_span links = gfxgen::make_global_span<scope::system>(memory, 4 * count);
    const unsigned node = block_index();
    for (unsigned at = thread_index(); at < count; at += depth * block_size()) {
        line left[depth], right[depth];
        if (node < 2) {
            for (unsigned k = 0, place = at; k < depth; ++k, place += block_size())
                links.store(node * count + place, {{place, node, 1}, flag});
        } else if (node == 2) {
            if (!receive(left, links, at) || !receive(right, links, count + at)) return;
            for (unsigned k = 0, place = at; k < depth; ++k, place += block_size()) {
                for (int word = 0; word < 3; ++word) left[k].data[word] += right[k].data[word];
                links.store(2 * count + place, left[k]);
                links.store(3 * count + place, left[k]);
            }
        } else if (receive(left, links, (node - 1) * count + at)) {
            for (const line& got : left)
                gfxgen::fetch_add<scope::device>(totals + node - 3, got.data[0] + 10 * got.data[1] + 100 * got.data[2]);
        }
    }
}

int main() {
    const unsigned threads = on_gpu ? 256 : 2, count = 16 * depth * threads;
    const array<line> links(zeros<line>(4 * count));
    const array<unsigned> totals(zeros<unsigned>(2));
    launch(tree, 5, threads, links.data(), count, totals.data());
    finish();
    return verdict("flagged-line step", totals.read() == std::vector<unsigned>(2, count * (count - 1) + 210 * count));
}
