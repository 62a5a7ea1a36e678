// The latency of a round trip: a flag alone, or data and its flag in one 8-byte or 16-byte line.
//   ping_pong [ROUNDS]
#include <algorithm>

#include "../../examples/portable/mailbox.hpp"

using gfxgen::scope;
using namespace portable;

// The last word is the flag, and the others are payload.
template <int Words> struct alignas(4 * Words) packet {
    unsigned words[Words];

    static ANYWHERE packet numbered(unsigned n) {
        packet made;
        for (int k = 0; k < Words; ++k) made.words[k] = n * (2 * (Words - 1 - k) + 1);
        return made;
    }
    ANYWHERE bool is(unsigned n) const { return words[Words - 1] == n; }
    ANYWHERE bool intact(unsigned n) const {
        bool right = true;
        for (int k = 0; k < Words; ++k) right &= words[k] == numbered(n).words[k];
        return right;
    }
};

struct outcome { unsigned completed, corrupt; long long ticks; };

// Side 0 sends and times. Side 1 returns what it got, so side 0's check covers both directions.
template <class P> KERNEL bounce(P* there, P* back, int first_side, unsigned rounds, unsigned* times, outcome* result) {
    P got;
    const auto arrives = [&](P* slot, unsigned n) { return keep_trying([&] { return (got = gfxgen::load<scope::system>(slot)).is(n); }); };
    if (first_side + block_index() == 1) {
        for (unsigned n = 1; n <= rounds && arrives(there, n); ++n) gfxgen::store<scope::system>(back, got);
        return;
    }
    outcome seen{};
    const long long began = ticks();
    for (unsigned n = 1; n <= rounds; ++n) {
        const long long start = ticks();
        gfxgen::store<scope::system>(there, P::numbered(n));
        if (!arrives(back, n)) break;
        // An ordinary store here would look like data that the next round's flag fails to publish.
        gfxgen::store<scope::system>(times + n - 1, static_cast<unsigned>(ticks() - start));
        seen.completed = n, seen.corrupt += !got.intact(n);
    }
    seen.ticks = ticks() - began;
    *result = seen;
}

enum class route { blocks, host, gpus };

template <int Words> bool measure(route way, memory kind, unsigned rounds) {
    using P = packet<Words>;
    const char* const routes[] = {"two blocks", "the host", "two GPUs"};
    const std::string payload = Words == 1 ? "flag" : std::to_string(4 * Words) + "-byte line";
    std::printf("%-11s %-15s %-13s", routes[static_cast<int>(way)], name(kind), payload.c_str());

    // Each side polls memory of its own GPU.
    use_device(way == route::gpus);
    const array<P> there(zeros<P>(64), kind, way == route::host);
    use_device(0);
    const array<P> back(zeros<P>(64), kind, way == route::host);
    if (!there || !back) return std::printf("not available\n"), true;
    const host_side host{there.mapped()};
    const bool promised = way == route::blocks || (way == route::host ? host.mapped : kind != memory::coarse);
    if (!promised) rounds = std::min(rounds, 2000u);
    const array<unsigned> times(rounds);
    const array<outcome> result(zeros<outcome>(1));

    // An empty run first, so that loading the kernel is not timed.
    launch(bounce<P>, 1, 1, there.data(), back.data(), 0, 0u, times.data(), result.data()), finish();
    if (way == route::gpus) use_device(1), launch(bounce<P>, 1, 1, there.data(), back.data(), 1, rounds, times.data(), result.data());
    use_device(0);
    const auto began = std::chrono::steady_clock::now();
    launch(bounce<P>, way == route::blocks ? 2 : 1, 1, there.data(), back.data(), 0, rounds, times.data(), result.data());
    P got;
    for (unsigned n = 1; way == route::host && n <= rounds && host.wait_until([&] { return (got = host.get(there.data())).is(n); }); ++n)
        host.put(back.data(), got);
    finish();
    const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - began;
    if (way == route::gpus) use_device(1), finish(), use_device(0);

    const outcome seen = result.read()[0];
    if (seen.completed < rounds || seen.corrupt) {
        std::printf("%s: %u of %u rounds, %u corrupt\n", promised ? "FAILED" : "observation", seen.completed, rounds, seen.corrupt);
        return !promised;
    }
    // The whole run, by both clocks, gives the length of a tick.
    const double tick = elapsed.count() / static_cast<double>(seen.ticks);
    std::vector<unsigned> sorted = times.read();
    std::sort(sorted.begin(), sorted.end());
    std::printf("%10.0f %10.0f%s\n", sorted[rounds / 2] * tick, sorted[rounds * 99ull / 100] * tick, promised ? "" : "  observation");
    return true;
}

int main(int count, char** arguments) {
    const long rounds = count > 1 ? std::atol(arguments[1]) : on_gpu ? 100'000 : 10'000;
    if (rounds < 1 || rounds > 100'000'000) return std::fprintf(stderr, "usage: ping_pong [ROUNDS, from 1 to 10^8]\n"), 2;
    std::printf("device: %s\n%-11s %-15s %-13s%10s %10s\n", device_name().c_str(), "with", "memory", "payload", "median ns", "99% ns");
    bool right = true;
    for (const route way : {route::blocks, route::host, route::gpus}) {
        if (way == route::gpus && !connect_second_device()) {
            std::printf("two GPUs    not run: there is no second GPU with peer access\n");
            break;
        }
        for (const memory kind : {memory::coarse, memory::fine, memory::uncached}) {
            const auto n = static_cast<unsigned>(rounds);
            right &= measure<1>(way, kind, n), right &= measure<2>(way, kind, n), right &= measure<4>(way, kind, n);
        }
    }
    return !right;
}
