format: 1
family: common
description: What every family starts from, and what host code sees

coherence:
  source: Composable Kernel's amd_buffer_coherence.hpp (June 2026)
  enumerators:
    DefaultCoherence: 0
    GLC: 1
    SLC: 2
    GLC_SLC: 3
    DEVICE_NT0: 0
    SYSTEM_NT0: 0
    DEVICE_NT1: 1
    SYSTEM_NT1: 2
  ck_tile: {DEVICE: 0, glc_dlc: 0} # What only that style has (ROCm/rocm-libraries at 114fe6dd).
  claims: {GROUP: group, DEVICE: device, SYSTEM: system, GLC: device}

backends:
  source: SYCL 2020's global_mem_cache_type; every device that these back ends run on caches global writes
  cache_types: {cuda: read_write, hip: read_write, omp: read_write, ze: read_write}
