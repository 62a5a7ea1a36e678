// A split-K batch-norm forward pass in one kernel. Each block reduces a slice of the rows, and the blocks exchange
// their partial means and variances through coherent DynamicBuffers.
#include <algorithm>
#include <cmath>

#include "grid_barrier.hpp"

using gfxgen::scope;
using namespace portable;

constexpr auto Global = gfxgen::AddressSpaceEnum::Global;
constexpr float epsilon = 1e-5f;

struct alignas(8) moments { float mean, variance; };

// One thread per channel. Every block must be resident at once, since each waits for the others.
KERNEL batch_norm(const float* x, float* y, int rows, int splits, float* partials, unsigned* arrived, float scale, float bias) {
    const int channels = block_size(), channel = thread_index(), slice = (rows + splits - 1) / splits;
    const auto in = gfxgen::make_dynamic_buffer<Global>(x, rows * channels);
    const auto out = gfxgen::make_dynamic_buffer<Global>(y, rows * channels);
    const auto exchange = gfxgen::make_dynamic_buffer<Global, scope::device>(partials, 2 * splits * channels);
    const auto rows_of = [=](int split) { return rows - split * slice < slice ? rows - split * slice : slice; };
    const int first = block_index() * slice, own = rows_of(block_index());

    float mean = 0, squares = 0;
    for (int n = 0; n < own; ++n) {
        const float value = in.Get<float>((first + n) * channels + channel, true), delta = value - mean;
        mean += delta / static_cast<float>(n + 1);
        squares += delta * (value - mean);
    }
    exchange.Set<moments>(2 * (block_index() * channels + channel), true, {mean, squares / static_cast<float>(own)});

    grid_barrier{arrived, static_cast<unsigned>(splits)}.sync();

    float seen = 0;
    mean = squares = 0;
    for (int split = 0; split < splits; ++split) {
        const moments part = exchange.Get<moments>(2 * (split * channels + channel), true);
        const float count = static_cast<float>(rows_of(split)), delta = part.mean - mean;
        mean += delta * count / (seen + count);
        squares += part.variance * count + delta * delta * seen * count / (seen + count);
        seen += count;
    }

    // The last block's slice runs past the end. The buffers drop that part.
    const float gain = scale / __builtin_sqrtf(squares / seen + epsilon);
    for (int at = first * channels + channel; at < (first + slice) * channels; at += channels)
        out.Set<float>(at, true, (in.Get<float>(at, true) - mean) * gain + bias);
}

int main() {
    const int rows = 1003, channels = on_gpu ? 128 : 8, splits = std::min(8, 2 * compute_units());
    const float scale = 1.5f, bias = -0.25f;
    std::vector<float> values(rows * channels);
    for (int at = 0; at < rows * channels; ++at)
        values[at] = static_cast<float>(at % channels + at * 7919 % 101 / 10.0 + at / channels / 200.0);

    const array<float> x(values), y(zeros<float>(values.size())), partials(2 * splits * channels);
    const array<unsigned> arrived(zeros<unsigned>(1));
    launch(batch_norm, splits, channels, x.data(), y.data(), rows, splits, partials.data(), arrived.data(), scale, bias);
    finish();

    const std::vector<float> result = y.read();
    double worst = 0;
    for (int channel = 0; channel < channels; ++channel) {
        double mean = 0, variance = 0;
        for (int row = 0; row < rows; ++row) mean += values[row * channels + channel] / double{rows};
        for (int row = 0; row < rows; ++row) variance += std::pow(values[row * channels + channel] - mean, 2) / rows;
        for (int at = channel; at < rows * channels; at += channels) {
            const double error = std::abs(result[at] - ((values[at] - mean) / std::sqrt(variance + epsilon) * scale + bias));
            if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error;
        }
    }
    std::printf("largest error against a double-precision reference: %.1e\n", worst);
    return verdict("batch norm", worst < 1e-3);
}
