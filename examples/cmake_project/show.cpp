#include <cstdio>
#include <initializer_list>

#include "gfxgen.hpp"

int main() {
#ifdef MYLIB_GPU_WAVE_SIZE
    std::printf("wave size %d\n", mylib::gpu::wave_size());
#endif
    for (const char* name : {"gfx90a", "gfx942", "gfx1209"})
        if (const auto* device = mylib::gpu::find_device(name)) std::printf("%s line %d\n", name, device->cache_line_size);
}
