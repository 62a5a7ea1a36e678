# What AMD's instructions do. The executor runs kernels by this, and audit follows constants and addresses.
# It never says which instruction to expect. Of several patterns that match a mnemonic, the longest is taken.
format: 1
source: AMD's instruction set guides; the tests compare it with compiled C++ that also runs on the CPU

suffixes: [_e32, _e64, _dpp, _sdwa] # They name an encoding, and not an operation.
paired: {v_dual_: v_}

# On gfx125x, a write to the pair at `scratch` disturbs a read of the scratch base.
registers: {scratch: 102, vcc: 106, ttmp: 108, m0: 124, exec: 126}

operands:
  # Otherwise the first operand is the result. With a count of sources, every operand before them is a result.
  sources:
    2: [v_cmp*, s_cmp*, s_bitcmp*, v_add_u32, v_sub_u32, v_subrev_u32, v_add_co_u32, v_sub_co_u32, v_subrev_co_u32]
    3: [v_addc_*, v_subb_*, v_subbrev_*, v_*_co_ci_u32, "v_mad_*64_?32", v_div_scale_*]
  absent: ["null", "off"] # What stands in the place of an operand that is not used.
  no_result: [s_setreg*, s_sendmsg, s_sendmsghalt, s_set_gpr_idx*, s_setvskip, s_prefetch*, s_buffer_prefetch*,
              s_store_*, s_buffer_store_*, s_atomic_*, s_dcache*, s_atc_probe*, v_wmma_ld_scale*, v_mfma_ld_scale*]
  result_is_read: [v_mac_*, v_fmac_*, v_pk_fmac_*, "v_dot?c_*", v_dot2acc_*, v_smfmac_*, v_swmmac_*, s_cmov*, s_addk_*,
                   s_mulk_*, s_bitset*]
  exchanged: [v_swap_b*, v_permlane*_swap_*]
  # A store of 16 bits or fewer reads half of its register.
  data_half:
    low: ["*_store_byte", "*_store_short", "*_store_b8", "*_store_b16", ds_write_b8, ds_write_b16]
    high: ["*_store_*d16_hi", "*_store_d16_hi_b*", ds_write_*d16_hi]
  implicit_reads:
    exec: [v_*, global_*, flat_*, buffer_*, scratch_*, ds_*, image_*, s_cbranch_exec*, s_*_saveexec_*, s_*_wrexec_*]
    vcc: [s_cbranch_vcc*, v_div_fmas_*]
    scc: [s_cbranch_scc*, s_cselect_*, s_cmov*, s_addc_*, s_subb_*, s_*_co_ci_u32]
    m0: [s_movrel*, v_movrel*, s_sendmsg, s_sendmsghalt, s_ttracedata, v_interp_p*, ds_*_addtid_*, ds_gws_*, ds_append,
         ds_consume, "*_load_lds_*"]
  implicit_writes:
    exec: [v_cmpx_*, s_*_saveexec_*, s_*_wrexec_*]
    scc: [s_cmp*, s_bitcmp*, "s_add*_?32", "s_sub*_?32", "s_min_?32", "s_max_?32", s_and*, s_or*, s_xor*, s_nand*, s_nor*,
          s_xnor*, s_not_*, s_lshl*, s_lshr*, s_ashr*, s_bfe_*, s_abs*, s_wqm_*, s_bcnt*, s_quadmask_*]
  # Without a third source, these select by the condition register.
  select_by_vcc: [v_cndmask_b32]

# The fields of the wait for arithmetic results, and the instructions that spell it.
dependency_waits: [s_wait_alu, s_waitcnt_depctr]
dependency_prefix: depctr_
dependencies: {va_vdst: 15:12, va_sdst: 11:9, va_ssrc: 8, vm_vsrc: 4:2, va_vcc: 1, sa_sdst: 0}
wait_for_all: [s_wait_idle]

# gfx125x has 1024 vector registers. Two bits of this instruction's operand give each operand's upper bits.
banks:
  select: s_set_vgpr_msb
  size: 256
  # Which pair of bits serves each operand, in the order in which they are written.
  fields:
    v_*: [3, 0, 1, 2]
    v_cmpx_*: [0, 1]
    v_*_co_*: [3, 3, 0, 1, 2]
    v_div_scale_*: [3, 3, 0, 1, 2]
    v_fmamk_*: [3, 0, 1, 2]
    v_wmma_ld_scale*: []
    ds_*: [0, 1, 2]
    ds_load*: [3, 0]
    ds_*_rtn*: [3, 0, 1, 2]
    ds_*permute*: [3, 0, 1]
    ds_swizzle*: [3, 0]
    buffer_*: [3, 0]
    "*_load_*": [3, 0]
    global_store_*: [0, 1]
    flat_store_*: [0, 1]
    scratch_store_*: [0, 1]
    global_prefetch*: [0]
    global_atomic_*: [0, 1]
    flat_atomic_*: [0, 1]
  returning_atomic: [3, 0, 1]

# Other assemblers leave unused fields at zero, and LLVM 22's disassembler then refuses the instruction. Where it has
# refused a word that is `word` under `mask`, audit sets these bits of that word and the next in a copy of the code.
unused_fields:
  - {processors: gfx125*, mask: 0xffff0000, word: 0xd0310000, set: [0x00400001, 0x7c000000]} # Tensor copies.
  - {processors: gfx125*, mask: 0xffff0000, word: 0xcc350000, set: [0, 0x04000000]} # A matrix instruction's scales.
  - {processors: gfx125*, mask: 0xffff0000, word: 0xcc880000, set: [0x4000, 0]} # The 32x16x128 matrix instruction.
# Without it, the disassembler refuses operands that are half of a register.
half_register_feature: real-true16

# A kernel starts with its thread's number here.
thread_number: v0
# A function that is called reaches its stack through this descriptor.
stack_descriptor: "s[0:3]"
launch:
  # The keys of a kernel's metadata. The last two are kinds of argument.
  metadata: {name: .name, most_threads: .max_flat_workgroup_size, required: .reqd_workgroup_size,
             wave_size: .wavefront_size, lds_bytes: .group_segment_fixed_size, arguments: .args, kind: .value_kind,
             offset: .offset, sizes: hidden_group_size_x, dynamic_lds: hidden_dynamic_lds_size}
  # The descriptor's dword at this byte says how many thread IDs the kernel takes after the first.
  thread_ids_at: 52
  thread_ids: 12:11
  thread_ids_name: system_vgpr_workitem_id # The same field in assembly.
  wave_number: ttmp8 # From gfx12 on, these bits of it have the wave's number in its workgroup.
  wave_number_bits: 29:25
  thread_id_bits: 10 # Of each, where all three are packed into one register.
  # The scalar registers that a kernel's descriptor can ask for, from s0 on, and how many each takes.
  user_registers:
    user_sgpr_private_segment_buffer: 4
    user_sgpr_dispatch_ptr: 2
    user_sgpr_queue_ptr: 2
    user_sgpr_kernarg_segment_ptr: 2
  requests_at: 56 # The byte of the descriptor that has a bit for each of those, in order.
  queue: user_sgpr_queue_ptr
  arguments: user_sgpr_kernarg_segment_ptr
  # gfx8 has no registers for the apertures. It reads them from the queue, or from the arguments after the kernel's own.
  apertures_in_queue: {lds: 64, private: 68}
  apertures_in_arguments: {private: 192, lds: 196}
  # How assembly text spells a function's address, and the lowest bit of the address that each spelling gives.
  relocations: {rel32@lo: 0, rel32@hi: 32, rel64: 0}

# Arithmetic, in Python's notation. The operands are, in order, the results d and k and the sources a, b, c and m.
# A capital is 64 bits wide. k and m are the lane's bit of a mask. Results are cut to the width of their register.
# u16, i32 and the like read bits as a number; f32 reads them as a float, and to_f32 gives a float's bits.
tests: {eq: "==", ne: "!=", lg: "!=", lt: "<", le: "<=", gt: ">", ge: ">="}
types: [u16, i16, u32, i32, u64, i64]
arithmetic:
  "s_mov_b32 v_mov_b32 v_mov_b16 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32": d = a
  "s_mov_b64 v_mov_b64": D = A
  v_pk_mov_b32: D = u32(A >> 32 * select(0)) | u32(B >> 32 * select(1)) << 32
  "v_swap_b32 v_swap_b16": d, a = a, d
  s_movk_i32: d = i16(a)
  s_cmov_b32: d = a if scc else d
  s_cselect_b32: d = a if scc else b
  s_cselect_b64: D = A if scc else B
  "v_cndmask_b32 v_cndmask_b16": d = b if m else a
  "s_getpc_b64 s_get_pc_i64": D = pc

  "s_add_u32 s_add_co_u32": d = a + b; scc = d >> 32
  "s_addc_u32 s_add_co_ci_u32": d = a + b + scc; scc = d >> 32
  "s_sub_u32 s_sub_co_u32": d = a - b; scc = d < 0
  "s_subb_u32 s_sub_co_ci_u32": d = a - b - scc; scc = d < 0
  "s_add_i32 s_add_co_i32": d = i32(a) + i32(b); scc = d != i32(d)
  "s_sub_i32 s_sub_co_i32": d = i32(a) - i32(b); scc = d != i32(d)
  "s_addk_i32 s_addk_co_i32": d = i32(d) + i16(a); scc = d != i32(d)
  "s_add_nc_u64 v_add_nc_u64": D = A + B
  "s_sub_nc_u64 v_sub_nc_u64": D = A - B
  # gfx8 writes a carry for the same mnemonics, so k may be missing.
  "v_add_u32 v_add_co_u32": d = a + b; k = d >> 32
  "v_sub_u32 v_sub_co_u32": d = a - b; k = d < 0
  "v_subrev_u32 v_subrev_co_u32": d = b - a; k = d < 0
  "v_addc_u32 v_addc_co_u32 v_add_co_ci_u32": d = a + b + m; k = d >> 32
  "v_subb_u32 v_subb_co_u32 v_sub_co_ci_u32": d = a - b - m; k = d < 0
  "v_subbrev_u32 v_subbrev_co_u32 v_subrev_co_ci_u32": d = b - a - m; k = d < 0
  "v_add_nc_u32 v_add_nc_i32 v_add_i32": d = a + b
  "v_sub_nc_u32 v_sub_nc_i32 v_sub_i32": d = a - b
  v_subrev_nc_u32: d = b - a
  "v_add_u16 v_add_nc_u16": d = u16(a + b)
  "v_sub_u16 v_sub_nc_u16": d = u16(a - b)
  v_add3_u32: d = a + b + c
  v_xad_u32: d = (a ^ b) + c
  v_lshl_add_u32: d = (a << (b & 31)) + c
  v_lshl_add_u64: D = (A << (b & 7)) + C
  v_add_lshl_u32: d = a + b << (c & 31)
  s_lshl1_add_u32: d = a * 2 + b; scc = d >> 32 != 0
  s_lshl2_add_u32: d = a * 4 + b; scc = d >> 32 != 0
  s_lshl3_add_u32: d = a * 8 + b; scc = d >> 32 != 0
  s_lshl4_add_u32: d = a * 16 + b; scc = d >> 32 != 0
  s_abs_i32: d = abs(i32(a)); scc = d != 0

  "s_mul_i32 v_mul_lo_u32": d = a * b
  s_mulk_i32: d = d * i16(a)
  "s_mul_u64 v_mul_u64": D = A * B
  v_mul_lo_u16: d = u16(a * b)
  "s_mul_hi_u32 v_mul_hi_u32": d = a * b >> 32
  "s_mul_hi_i32 v_mul_hi_i32": d = i32(a) * i32(b) >> 32
  v_mul_u32_u24: d = u24(a) * u24(b)
  v_mul_i32_i24: d = i24(a) * i24(b)
  v_mul_hi_u32_u24: d = u24(a) * u24(b) >> 32
  v_mul_hi_i32_i24: d = i24(a) * i24(b) >> 32
  v_mad_u32_u24: d = u24(a) * u24(b) + c
  v_mad_i32_i24: d = i24(a) * i24(b) + c
  v_mad_u32: d = a * b + c
  "v_mad_u16 v_mad_legacy_u16": d = u16(a * b + c)
  "v_mad_u64_u32 v_mad_co_u64_u32 v_mad_nc_u64_u32": D = a * b + C; k = D >> 64
  "v_mad_i64_i32 v_mad_co_i64_i32 v_mad_nc_i64_i32": D = i32(a) * i32(b) + i64(C); k = D != i64(D)

  s_min_{type}: d = min({type}(a), {type}(b)); scc = {type}(a) < {type}(b)
  s_max_{type}: d = max({type}(a), {type}(b)); scc = {type}(a) >= {type}(b)
  v_min_{type}: d = min({type}(a), {type}(b))
  v_max_{type}: d = max({type}(a), {type}(b))
  v_min3_{type}: d = min({type}(a), {type}(b), {type}(c))
  v_max3_{type}: d = max({type}(a), {type}(b), {type}(c))
  v_med3_{type}: d = sorted([{type}(a), {type}(b), {type}(c)])[1]
  v_minmax_{type}: d = max(min({type}(a), {type}(b)), {type}(c))
  v_maxmin_{type}: d = min(max({type}(a), {type}(b)), {type}(c))
  v_add_min_{type}: d = min({type}(a + b), {type}(c))
  v_add_max_{type}: d = max({type}(a + b), {type}(c))

  s_and_b32: d = a & b; scc = d != 0
  s_and_b64: D = A & B; scc = D != 0
  s_or_b32: d = a | b; scc = d != 0
  s_or_b64: D = A | B; scc = D != 0
  s_xor_b32: d = a ^ b; scc = d != 0
  s_xor_b64: D = A ^ B; scc = D != 0
  s_xnor_b32: d = u32(~(a ^ b)); scc = d != 0
  s_xnor_b64: D = u64(~(A ^ B)); scc = D != 0
  s_nand_b32: d = u32(~(a & b)); scc = d != 0
  s_nor_b32: d = u32(~(a | b)); scc = d != 0
  s_not_b32: d = u32(~a); scc = d != 0
  s_not_b64: D = u64(~A); scc = D != 0
  "s_andn2_b32 s_and_not1_b32": d = a & ~b; scc = d != 0
  "s_andn2_b64 s_and_not1_b64": D = A & ~B; scc = D != 0
  "s_orn2_b32 s_or_not1_b32": d = u32(a | ~b); scc = d != 0
  "s_orn2_b64 s_or_not1_b64": D = u64(A | ~B); scc = D != 0
  "v_and_b32 v_and_b16": d = a & b
  "v_or_b32 v_or_b16": d = a | b
  "v_xor_b32 v_xor_b16": d = a ^ b
  v_xnor_b32: d = ~(a ^ b)
  "v_not_b32 v_not_b16": d = ~a
  v_or3_b32: d = a | b | c
  v_xor3_b32: d = a ^ b ^ c
  v_and_or_b32: d = a & b | c
  v_lshl_or_b32: d = a << (b & 31) | c
  v_bfi_b32: d = a & b | ~a & c
  "v_bitop3_b32 v_bitop3_b16": d = by_table(option("bitop3"), a, b, c)
  v_bitop2_b32: d = by_table(option("bitop3"), a, b, 0)

  s_lshl_b32: d = u32(a << (b & 31)); scc = d != 0
  s_lshl_b64: D = u64(A << (b & 63)); scc = D != 0
  s_lshr_b32: d = a >> (b & 31); scc = d != 0
  s_lshr_b64: D = A >> (b & 63); scc = D != 0
  s_ashr_i32: d = i32(a) >> (b & 31); scc = d != 0
  s_ashr_i64: D = i64(A) >> (b & 63); scc = D != 0
  v_lshlrev_b16: d = u16(b << (a & 15))
  v_lshlrev_b32: d = b << (a & 31)
  v_lshlrev_b64: D = B << (a & 63)
  v_lshrrev_b16: d = u16(b) >> (a & 15)
  v_lshrrev_b32: d = b >> (a & 31)
  v_lshrrev_b64: D = B >> (a & 63)
  v_ashrrev_i16: d = u16(i16(b) >> (a & 15))
  v_ashrrev_i32: d = i32(b) >> (a & 31)
  v_ashrrev_i64: D = i64(B) >> (a & 63)
  v_alignbit_b32: d = (a << 32 | b) >> (c & 31)
  v_alignbyte_b32: d = (a << 32 | b) >> 8 * (c & 3)
  v_perm_b32: d = permute(a << 32 | b, c)
  s_bfe_u32: d = unsigned(a >> (b & 31), b >> 16 & 127); scc = d != 0
  s_bfe_i32: d = signed(i32(a) >> (b & 31), b >> 16 & 127); scc = d != 0
  s_bfe_u64: D = unsigned(A >> (b & 63), b >> 16 & 127); scc = D != 0
  s_bfe_i64: D = signed(i64(A) >> (b & 63), b >> 16 & 127); scc = D != 0
  v_bfe_u32: d = unsigned(a >> (b & 31), c & 31)
  v_bfe_i32: d = signed(i32(a) >> (b & 31), c & 31)
  "s_bfm_b32 v_bfm_b32": d = (1 << (a & 31)) - 1 << (b & 31)
  "s_brev_b32 v_bfrev_b32": d = reverse(a)
  s_bitset0_b32: d = d & ~(1 << (a & 31))
  s_bitset1_b32: d = d | 1 << (a & 31)
  s_sext_i32_i8: d = signed(a, 8)
  "s_sext_i32_i16 v_cvt_i32_i16": d = i16(a)
  v_cvt_u32_u16: d = u16(a)
  "s_pack_ll_b32_b16 v_pack_b32_f16": d = u16(a) | b << 16
  s_pack_lh_b32_b16: d = u16(a) | b >> 16 << 16
  s_pack_hl_b32_b16: d = a >> 16 | b << 16
  s_pack_hh_b32_b16: d = a >> 16 | b >> 16 << 16
  s_bcnt1_i32_b32: d = ones(a); scc = d != 0
  s_bcnt1_i32_b64: d = ones(A); scc = d != 0
  v_bcnt_u32_b32: d = ones(a) + b
  "s_ff1_i32_b32 s_ctz_i32_b32 v_ffbl_b32 v_ctz_i32_b32": d = lowest(a)
  "s_ff1_i32_b64 s_ctz_i32_b64": d = lowest(A)
  "s_flbit_i32_b32 s_clz_i32_u32 v_ffbh_u32 v_clz_i32_u32": d = 31 - highest(a) if a else -1
  v_mbcnt_lo_u32_b32: d = ones(a & (1 << min(lane, 32)) - 1) + b
  v_mbcnt_hi_u32_b32: d = ones(a & (1 << max(lane - 32, 0)) - 1) + b

  s_cmp_{test}_{type}: scc = {type}(a) {test} {type}(b)
  s_cmpk_{test}_i32: scc = i32(a) {test} i16(b)
  s_cmpk_{test}_u32: scc = a {test} u16(b)
  s_bitcmp0_b32: scc = not a >> (b & 31) & 1
  s_bitcmp1_b32: scc = a >> (b & 31) & 1
  "v_cmp_{test}_{type} v_cmpx_{test}_{type}": k = {type}(a) {test} {type}(b)

  s_and_saveexec_b32: d = exec; exec = a & exec; scc = exec != 0
  s_and_saveexec_b64: D = exec; exec = A & exec; scc = exec != 0
  s_or_saveexec_b32: d = exec; exec = a | exec; scc = exec != 0
  s_or_saveexec_b64: D = exec; exec = A | exec; scc = exec != 0
  s_xor_saveexec_b32: d = exec; exec = a ^ exec; scc = exec != 0
  s_xor_saveexec_b64: D = exec; exec = A ^ exec; scc = exec != 0
  "s_andn2_saveexec_b32 s_and_not1_saveexec_b32": d = exec; exec = a & ~exec; scc = exec != 0
  "s_andn2_saveexec_b64 s_and_not1_saveexec_b64": D = exec; exec = A & ~exec; scc = exec != 0
  "s_andn2_wrexec_b32 s_and_not1_wrexec_b32": d = exec = a & ~exec; scc = exec != 0
  "s_andn2_wrexec_b64 s_and_not1_wrexec_b64": D = exec = A & ~exec; scc = exec != 0
  s_cbranch_scc0: taken = not scc
  s_cbranch_scc1: taken = scc
  s_cbranch_vccz: taken = not vcc
  s_cbranch_vccnz: taken = vcc
  s_cbranch_execz: taken = not exec
  s_cbranch_execnz: taken = exec

  # Enough of floating point for the compare-and-swap loops that stand in for an atomic.
  v_add_f16: d = to_f16(f16(a) + f16(b))
  "v_add_f32 s_add_f32": d = to_f32(f32(a) + f32(b))
  v_add_f64: D = to_f64(f64(A) + f64(B))
  v_mul_f16: d = to_f16(f16(a) * f16(b))
  v_mul_f32: d = to_f32(f32(a) * f32(b))
  v_mul_f64: D = to_f64(f64(A) * f64(B))
  "v_max_f16 v_max_num_f16": d = to_f16(larger(f16(a), f16(b)))
  "v_max_f32 v_max_num_f32": d = to_f32(larger(f32(a), f32(b)))
  "v_max_f64 v_max_num_f64": D = to_f64(larger(f64(A), f64(B)))
  "v_min_f32 v_min_num_f32": d = to_f32(-larger(-f32(a), -f32(b)))
  "v_min_f64 v_min_num_f64": D = to_f64(-larger(-f64(A), -f64(B)))
  v_pk_add_f16: d = to_f16(f16(a) + f16(b)) | to_f16(f16(a >> 16) + f16(b >> 16)) << 16
  v_pk_add_bf16: d = to_bf16(bf16(a) + bf16(b)) | to_bf16(bf16(a >> 16) + bf16(b >> 16)) << 16
  v_pk_add_f32: D = to_f32(f32(A) + f32(B)) | to_f32(f32(A >> 32) + f32(B >> 32)) << 32
  # Only as a sum, which is the form that `stand_ins` leaves.
  v_fma_mix_f32_bf16: d = to_f32(bf16(a >> 16 * select(0)) + f32(b))
  "v_cvt_f32_f16 s_cvt_f32_f16": d = to_f32(f16(a))
  "v_cvt_f16_f32 s_cvt_f16_f32": d = to_f16(f32(a))
  v_cvt_pk_f16_f32: d = to_f16(f32(a)) | to_f16(f32(b)) << 16
  v_cvt_pk_bf16_f32: d = to_bf16(f32(a)) | to_bf16(f32(b)) << 16
  "v_cmp_{test}_f16 v_cmpx_{test}_f16": k = f16(a) {test} f16(b) and ordered(f16(a), f16(b))
  "v_cmp_{test}_f32 v_cmpx_{test}_f32": k = f32(a) {test} f32(b) and ordered(f32(a), f32(b))
  "v_cmp_{test}_f64 v_cmpx_{test}_f64": k = f64(A) {test} f64(B) and ordered(f64(A), f64(B))
  "v_cmp_n{test}_f16 v_cmpx_n{test}_f16": k = not (f16(a) {test} f16(b) and ordered(f16(a), f16(b)))
  "v_cmp_n{test}_f32 v_cmpx_n{test}_f32": k = not (f32(a) {test} f32(b) and ordered(f32(a), f32(b)))
  "v_cmp_n{test}_f64 v_cmpx_n{test}_f64": k = not (f64(A) {test} f64(B) and ordered(f64(A), f64(B)))
  "v_cmp_o_f16 v_cmpx_o_f16": k = ordered(f16(a), f16(b))
  "v_cmp_o_f32 v_cmpx_o_f32": k = ordered(f32(a), f32(b))
  "v_cmp_o_f64 v_cmpx_o_f64": k = ordered(f64(A), f64(B))
  "v_cmp_u_f16 v_cmpx_u_f16": k = not ordered(f16(a), f16(b))
  "v_cmp_u_f32 v_cmpx_u_f32": k = not ordered(f32(a), f32(b))
  "v_cmp_u_f64 v_cmpx_u_f64": k = not ordered(f64(A), f64(B))

# The modifiers that pick a part of an operand, and the bits that each part names.
parts: {BYTE_0: 7:0, BYTE_1: 15:8, BYTE_2: 23:16, BYTE_3: 31:24, WORD_0: 15:0, WORD_1: 31:16, DWORD: 31:0}
part_modifiers: {a: src0_sel, b: src1_sel, d: dst_sel, rest: dst_unused, zeros: UNUSED_PAD, halves: op_sel}

lanes:
  first: [v_readfirstlane_b32]
  read: [v_readlane_b32]
  write: [v_writelane_b32]
  counting: [s_bcnt1_*]
# Instructions that change no register that a probe reads.
inert: [v_nop, s_sleep, s_setprio*, s_setreg*, s_sendmsg, s_set_inst_prefetch_distance, s_inst_prefetch, s_version,
        s_prefetch*, global_prefetch*, s_dcache*, s_set_vgpr_msb]
arrivals: [s_barrier, s_barrier_signal*]
barrier_waits: [s_barrier, s_barrier_wait]
group_barriers: [s_barrier, "s_barrier_signal -1", "s_barrier_wait -1", "s_barrier_wait 0xffff"] # The others are named.
traps: [s_trap]
pauses: [s_sleep]
clocks: ["s_memrealtime *", "s_sendmsg_rtn_b64 *GET_REALTIME*"]
# What the hardware or the loader supplies: a regular expression, and the text that the executor runs in its place.
# {lds} and {private} start those parts of the flat address space. A probe's only constants are {zeros}, and {table}
# holds their address. With _low or _high it is 32 bits of one of these, and with _top the upper 16.
stand_ins:
  '(v_fma_mix_f32_bf16 \S+ \S+) 1\.0, (\S+ op_sel:\[\d),1,0] op_sel_hi:\[1,1,0]': '\1 \2]'
  'src_shared_base': "{lds}"
  'src_private_base': "{private}"
  'src_flat_scratch_base_lo': "{private_low}"
  'src_flat_scratch_base_hi': "{private_high}"
  's_getreg_b32 (\w+), hwreg\(HW_REG_SH_MEM_BASES, 16, 16\)': 's_mov_b32 \1, {lds_top}'
  's_getreg_b32 (\w+), hwreg\(HW_REG_SH_MEM_BASES, 0, 16\)': 's_mov_b32 \1, {private_top}'
  '^s_\w+ flat_scratch\w*,.*': v_nop
  '\S+@rel32@lo\S*': "{zeros_low}"
  '\S+@rel32@hi\S*': "{zeros_high}"
  '\S+@rel64\S*': "{zeros}"
  '\S+@gotpcrel32@lo\S*': "{table_low}"
  '\S+@gotpcrel32@hi\S*': "{table_high}"
  '(?i)\S+@gotpcrel(\+4)?$': "{table}"

memory:
  spaces: {global_*: global, flat_*: flat, buffer_*: buffer, tbuffer_*: buffer, ds_*: lds, scratch_*: private,
           s_load_*: scalar, s_buffer_*: buffer, cluster_*: global, tensor_*: global, image_*: buffer}
  # Bytes for each lane, by a word of the mnemonic.
  widths:
    1: [byte, ubyte, sbyte, b8, u8, i8]
    2: [short, ushort, sshort, b16, u16, i16]
    4: [dword, b32, u32, i32, f32]
    8: [dwordx2, b64, u64, i64, f64, x2]
    12: [dwordx3, b96]
    16: [dwordx4, b128]
    32: [dwordx8, b256]
    64: [dwordx16, b512]
  sign_extending: [sbyte, sshort, i8, i16]
  halves: {"*_d16*": low, "*_d16_hi*": high} # These move half of a register.
  formatted: ["*_format_*"] # These convert the data, as their descriptor's last word says.
  # Two accesses in one instruction, and the elements that a unit of their offsets stands for.
  pairs: {ds_read2_*: 1, ds_write2_*: 1, ds_*_2addr_b*: 1, ds_read2st64_*: 64, ds_write2st64_*: 64, ds_*_stride64_*: 64}
  lds_reads: [ds_read*, ds_load*]
  lds_writes: [ds_write_*, ds_write2*, ds_store_*]
  write_backs: [buffer_wbl2, global_wb*]
  not_memory: [ds_swizzle*, ds_permute*, ds_bpermute*, ds_nop, ds_gws_*]
  # On a load, the first may throw a dirty line away, and the second is a hint that only stores have.
  not_for_loads: ["th:TH_LOAD_LU", "th:0x7"]
  transposing: ["*_tr_*", "*_tr?_*", "*_tr16_*"]
  # What an atomic does, by its mnemonic without the prefix and the width. The names are those of atomics.buffer.
  atomic_prefixes: [global_atomic_, flat_atomic_, buffer_atomic_, ds_]
  returning_word: rtn
  atomics:
    add_i: [add, add_x2, add_u32, add_u64]
    sub_i: [sub, sub_x2, sub_u32, sub_u64]
    max_i: [smax, smax_x2, max_i32, max_i64]
    max_u: [umax, umax_x2, max_u32, max_u64]
    min_i: [smin, smin_x2, min_i32, min_i64]
    min_u: [umin, umin_x2, min_u32, min_u64]
    and_i: [and, and_x2, and_b32, and_b64]
    or_i: [or, or_x2, or_b32, or_b64]
    xor_i: [xor, xor_x2, xor_b32, xor_b64]
    exchange_i: [swap, swap_x2, swap_b32, swap_b64, wrxchg_b32, wrxchg_b64, storexchg_b32, storexchg_b64]
    # The new value and then the expected one; ds_cmpst has them the other way round.
    swap_i: [cmpswap, cmpswap_x2, cmpswap_b32, cmpswap_b64, cmpstore_b32, cmpstore_b64]
    swap_reversed_i: [cmpst_b32, cmpst_b64]
    add_f: [add_f32, add_f64]
    max_f: [fmax, fmax_x2, max_f32, max_f64, max_num_f32, max_num_f64]
    min_f: [fmin, fmin_x2, min_f32, min_f64, min_num_f32, min_num_f64]
    add_f16x2: [pk_add_f16]
    add_bf16x2: [pk_add_bf16]
  modifiers: {offset: offset, first: offset0, second: offset1, by_lane: offen, indexed: idxen, scaled: scale_offset}
  # A copy puts lane n at m0 plus n times its size, rounded up to a power of two and to at least this.
  copy_stride: 4
  # What a pointer may pass through and still be the same pointer.
  pointer_arithmetic: ["?_mov_*", "?_add*", v_lshl_add_u64, "v_mad_*64_?32", v_readfirstlane_b32, s_and_b32]
  # The instructions that read where LDS or the stack lies among flat addresses.
  apertures: ["*src_shared_base*", "*src_private_base*", "*SH_MEM_BASES*"]
