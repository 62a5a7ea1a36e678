// Prints the cache type and line size of the GPU in this machine, or of the targets named on the command line.
#include "portable/portable.hpp"


int main(int count, char** arguments) {
    std::vector<std::string> targets(arguments + 1, arguments + count);
    if (targets.empty()) targets.push_back(portable::on_gpu ? portable::device_target() : "gfx942:sramecc+:xnack-");

    const char* const types[] = {"none", "read_only", "read_write"};
    int unknown = 0;
    for (const std::string& target : targets) {
        const gfxgen::device_info* const found = gfxgen::find_device(target.c_str());
        if (!found) {
            std::printf("%s: not among the generated targets\n", target.c_str());
            unknown = 1;
            continue;
        }
        const std::string line = found->cache_line_size ? std::to_string(found->cache_line_size) + " bytes" : "not established";
        std::printf("%s: family %s, wave%d, global memory cache %s, line size %s\n", found->name, found->family,
                    found->wave_size, types[static_cast<int>(found->cache_type)], line.c_str());
    }
    return unknown;
}
