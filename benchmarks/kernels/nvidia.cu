// Times each way beside its baseline on an NVIDIA GPU, and prints "work<TAB>way<TAB>nanoseconds" lines.
#include <algorithm>
#include <functional>

#include "nvidia_ways.cuh"

using namespace portable;

struct way { const char* name; std::function<void()> run; };

// The first way is the baseline, and every other must leave the same `result`. They take turns, so that a change of
// clock speed touches all alike.
void compare(const char* work, double repeats, const array<unsigned>& result, std::size_t words, bool same,
             const std::vector<way>& ways) {
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start)), check(cudaEventCreate(&stop));
    std::vector<std::vector<float>> times(ways.size());
    std::vector<unsigned> expected;
    for (int pass = 0; pass <= 31; ++pass) {
        for (std::size_t k = 0; k < ways.size(); ++k) {
            check(cudaMemset(result.data(), 0, words * sizeof(unsigned)));
            check(cudaEventRecord(start)), ways[k].run(), check(cudaEventRecord(stop)), finish();
            if (pass > 0) check(cudaEventElapsedTime(&times[k].emplace_back(), start, stop));
            else if (k == 0) expected = result.read();
            else if (same && result.read() != expected) std::fprintf(stderr, "%s is wrong by %s\n", work, ways[k].name), std::exit(1);
        }
    }
    for (std::size_t k = 0; k < ways.size(); ++k) {
        std::sort(times[k].begin(), times[k].end());
        std::printf("%s\t%s\t%.3f\n", work, ways[k].name, times[k][times[k].size() / 2] * 1e6 / repeats);
    }
}

template <class Theirs, class Ours, bool Data> void trips(const char* work, const array<unsigned>& memory) {
    compare(work, rounds, memory, 256, true,
            {{"cuda::atomic_ref", [&] { round_trips<Theirs, Data><<<2, 1>>>(memory.data()); }},
             {"gfxgen", [&] { round_trips<Ours, Data><<<2, 1>>>(memory.data()); }}});
}

template <class T> void adds(const char* work, const array<unsigned>& memory) {
    T* const counter = reinterpret_cast<T*>(memory.data());
    compare(work, 4096.0 * (rounds / 10), memory, 256, true,
            {{"atomicAdd", [&] { contend<T, adder::cuda><<<16, 256>>>(counter); }},
             {"fetch_add", [&] { contend<T, adder::fetch_add><<<16, 256>>>(counter); }},
             {"DynamicBuffer", [&] { contend<T, adder::buffer><<<16, 256>>>(counter); }}});
}

void barriers(const array<unsigned>& memory) {
    unsigned* arrived = memory.data();
    void* arguments[] = {&arrived};
    const int blocks = compute_units();
    const auto run = [&](auto kernel) { check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel), blocks, 256, arguments)); };
    compare("A barrier across the grid", rounds, memory, 256, false,
            {{"grid.sync()", [&] { run(meet<true>); }}, {"examples/grid_barrier.hpp", [&] { run(meet<false>); }}});
}

// With few blocks, as a communication kernel has.
template <bool Hinted> void rows(const char* work, line* from, const array<unsigned>& to) {
    constexpr int blocks = 16, count = 1 << 14;
    std::vector<line*> ends;
    for (int row = 0; row < 8 * blocks; ++row)
        ends.insert(ends.end(), {from + row * count, reinterpret_cast<line*>(to.data()) + row * count});
    const array<line*> table(ends);
    const auto by = [&](auto kernel) { return [&, kernel] { launch(kernel, blocks, 256, table.data(), count); }; };
    compare(work, 1, to, 4 * 8 * blocks * count, true,
            {{"PTX by hand", by(copy_rows<row_way::by_hand, Hinted>)},
             {"load and store", by(copy_rows<row_way::pointers, Hinted>)},
             {"batches", by(copy_rows<row_way::batches, Hinted>)},
             {"spans", by(copy_rows<row_way::spans, Hinted>)}});
}

int main() {
    constexpr unsigned size = 1 << 28, count = 1 << 22, flag = 7;
    std::vector<unsigned> values(size);
    for (unsigned at = 0; at < size; ++at) values[at] = at % 4 == 3 ? flag : at * 2654435761u;
    const array<unsigned> from(values), to(size), small(256);
    if (!from || !to) return std::fprintf(stderr, "the copies need 2 GiB of GPU memory\n"), 2;
    line *const source = reinterpret_cast<line*>(from.data()), *const result = reinterpret_cast<line*>(to.data());
    std::printf("%s\n", device_name().c_str());

    trips<cuda_flag<cuda::thread_scope_system, false>, relaxed_flag<scope::system>, false>("A flag's round trip", small);
    trips<cuda_flag<cuda::thread_scope_device, true>, ordered_flag<scope::device>, true>("A message's round trip, device scope", small);
    trips<cuda_flag<cuda::thread_scope_system, true>, ordered_flag<scope::system>, true>("A message's round trip, system scope", small);
    adds<unsigned>("A contended 32-bit add", small), adds<unsigned long long>("A contended 64-bit add", small);
    barriers(small);
    const auto on_small = [&](auto kernel, int blocks, int threads) {
        return [=, &small] { launch(kernel, blocks, threads, small.data()); };
    };
    compare("A message's round trip, by a fence", rounds, small, 256, true,
            {{"fence.acq_rel", on_small(fenced_round_trips<acquire_by::ptx_fence>, 2, 1)},
             {"acquire_fence", on_small(fenced_round_trips<acquire_by::acquire_fence>, 2, 1)},
             {"a seq_cst fence", on_small(fenced_round_trips<acquire_by::seq_cst_fence>, 2, 1)},
             {"spin_until", on_small(fenced_round_trips<acquire_by::spin_until>, 2, 1)}});
    compare("A named barrier", 2 * rounds, small, 256, true,
            {{"bar.sync", on_small(meet_in_teams<false>, 1, 256)}, {"named_barriers", on_small(meet_in_teams<true>, 1, 256)}});
    rows<false>("Rows from a table", source, to), rows<true>("Rows from a table, hinted", source, to);

    peers all, links{{source, source + count, result, result + count}};
    for (int k = 0; k < 8; ++k) all.of[k] = source + k * count;
    const int blocks = 8 * compute_units();
    compare("An all-reduce of 8 x 64 MiB", 1, to, size, true,
            {{"PTX by hand", [&] { all_reduce<by_hand><<<blocks, 256>>>(all, result, count); }},
             {"load", [&] { all_reduce<obvious><<<blocks, 256>>>(all, result, count); }}});
    compare("A flagged-line step of 64 MiB a link", 1, to, size, true,
            {{"PTX by hand", [&] { flagged_step<by_hand><<<blocks, 256>>>(links, count, flag); }},
             {"load and store", [&] { flagged_step<obvious><<<blocks, 256>>>(links, count, flag); }},
             {"DynamicBuffer, no check", [&] { flagged_step<unchecked_buffers><<<blocks, 256>>>(links, count, flag); }}});
    constexpr unsigned table = 1 << 22;
    compare("A stream of 1 GiB past a table", 1, to, size, true,
            {{"__ldcs and __stcs", [&] { look_up<false><<<blocks, 256>>>(source, from.data(), table, result, size / 4); }},
             {"non_caching", [&] { look_up<true><<<blocks, 256>>>(source, from.data(), table, result, size / 4); }}});
    const int units = compute_units(), steps = size / units / staged;
    compare("1 GiB through four shared tiles", 1, to, size, true,
            {{"cp.async", [&] { through_tiles<false><<<units, 256>>>(from.data(), to.data(), steps); }},
             {"AsyncCopyToLds", [&] { through_tiles<true><<<units, 256>>>(from.data(), to.data(), steps); }}});
    float* const sums = reinterpret_cast<float*>(to.data());
    compare("8 x 16 MiB added as float4", 1, to, size, true,
            {{"atomicAdd", [&] { add_parts<false><<<dim3(count / 1024, 8), 256>>>(sums, count); }},
             {"AtomicAdd", [&] { add_parts<true><<<dim3(count / 1024, 8), 256>>>(sums, count); }}});
    constexpr int copiers = size / (1024 * batch);
    compare("A copy of 1 GiB", 1, to, size, true,
            {{"cudaMemcpy", [&] { check(cudaMemcpyAsync(result, source, sizeof(unsigned) * size, cudaMemcpyDeviceToDevice)); }},
             {"batches", [&] { copy_pointers<<<copiers, 256>>>(result, source); }},
             {"DynamicBuffer", [&] { copy_buffers<<<copiers, 256>>>(to.data(), from.data(), size); }}});
}
