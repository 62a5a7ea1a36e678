format: 1
output: include
namespace: mylib
arch: [gfx90a, gfx942, gfx1100]
header: [fence]
single_header: true
