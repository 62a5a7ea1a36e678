# Frozen: later releases must open this file and specs/ as they are.
format: 1
output: out
arch: [gfx999, gfx998]
header: [dynamic_buffer, device_info, wave]
namespace: frozen::one
wave_size: 64
spec_dir: [specs]
template_dir: templates
coherence_style: ck_tile
single_header: true
check: false
list_outputs: false
depfile: out.d
