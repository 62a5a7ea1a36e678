// Random operations on a CPU DynamicBuffer, beside the simplest model of one. The allocation is exactly as long as
// the buffer, so AddressSanitizer sees any access outside it.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernel.hpp"

std::mt19937 random_bits(1);
int below(int n) { return static_cast<int>(random_bits() % n); }

template <class T, int N, auto Coherence, class Index> void trial() {
    using Op = InMemoryDataOperationEnum;
    // The end must not split a dword of a vector.
    const int grain = N > 1 && sizeof(T) < 4 ? 4 / sizeof(T) : 1, size = below(12) * grain;
    std::vector<T> memory(size);
    std::vector<float> model(size);
    for (int at = 0; at < size; ++at) memory[at] = T(model[at] = static_cast<float>(below(20)));
    const DynamicBuffer<Global, T, int, false, Coherence, Index> buffer(memory.data(), size, T(99.f));

    for (int step = 0; step < 8; ++step) {
        const long long far[] = {-N, INT_MIN, 1 << 30, 1ll << 32, LLONG_MIN, 1ll << 62};
        const long long i = below(4) ? below(size / N + 2) * N : far[below(6)];
        const bool valid = below(4);
        const int operation = below(sizeof(T) > 1 ? 4 : 2);
        vec<T, N> x;
        for (T& element : x.at) element = T(static_cast<float>(below(20)));

        const auto got = buffer.template Get<vec<T, N>>(i, valid);
        if (operation == 0) buffer.template Update<Op::Set>(i, valid, x);
        if (operation == 1 && sizeof(T) > 1) buffer.template Update<Op::Add>(i, valid, x);
        if constexpr (sizeof(T) > 1) {
            if (operation == 2) buffer.template Update<Op::AtomicAdd>(i, valid, x);
            if (operation == 3) buffer.template Update<Op::AtomicMax>(i, valid, x);
        }

        for (int k = 0; k < N; ++k) {
            const bool inside = valid && i >= 0 && i + k < size;
            if (static_cast<float>(got.at[k]) != (!valid ? 99 : inside ? model[i + k] : 0)) std::puts("wrong read"), std::exit(1);
            if (!inside || (operation == 1 && sizeof(T) == 1)) continue;
            const float operand = static_cast<float>(x.at[k]), old = model[i + k];
            model[i + k] = operation == 0 ? operand : operation == 3 ? std::max(old, operand) : old + operand;
        }
        for (int at = 0; at < size; ++at)
            if (static_cast<float>(memory[at]) != model[at]) std::puts("wrong write"), std::exit(1);
    }
}

int main() {
    int trials = 0;
    for (; trials < 500; ++trials) {
        trial<char, 1, scope::wave, int>(), trial<char, 8, scope::device, int>();
        trial<int, 1, AmdBufferCoherenceEnum::GLC, long long>(), trial<unsigned, 4, system_nt, int>();
        trial<float, 16, scope::wave, int>(), trial<double, 2, scope::group, long long>();
        trial<gfxgen::half, 2, scope::system, int>(), trial<bfloat16, 8, scope::wave, long long>();
    }
    std::printf("%d trials agree\n", trials);
}
