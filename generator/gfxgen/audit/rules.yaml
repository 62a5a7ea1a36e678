# What `gfxgen explain rule` prints, and docs/rules.md is made from.
# An example breaks its rule unless it has what is in angle brackets. The tests audit it both ways.

load-in-flight:
  finds: A register that is used while a load into it may still be in flight.
  why: The hardware does not wait for a load. Until a wait covers it, the register has its old value.
  target: gfx942
  example: global_load_dword v0, v[8:9], off; <s_waitcnt vmcnt(0)>; v_mov_b32 v5, v0

divergent-barrier:
  finds: A barrier that some waves skip on their way to a later one.
  why: The hardware counts arrivals, whichever barrier they are at. From there on, the waves are one barrier apart.
  target: gfx942
  example: v_cmp_gt_u32 vcc, 64, v0; <s_mov_b64 vcc, -1>; s_cbranch_vccz .Lrest; s_barrier; .Lrest:; s_barrier
arrival-without-wait:
  finds: A wave that arrives at a split barrier and ends without waiting there.
  why: AMD's guides require a wait after each arrival. Without it, the barrier can be left unusable.
  target: gfx1201
  example: s_barrier_signal -1; <s_barrier_wait -1>
lds-without-barrier:
  finds: LDS that one wave writes and another reads or writes, with no barrier between.
  why: Waves run at their own pace, so the second access may come first.
  target: gfx942
  example: >-
    v_lshlrev_b32 v1, 2, v0; v_xor_b32 v2, 0x100, v1; ds_write_b32 v1, v0; <s_waitcnt lgkmcnt(0); s_barrier>;
    ds_read_b32 v3, v2
lds-reused-without-barrier:
  finds: LDS that is overwritten, often by the next pass of a loop, while another wave may not have read it.
  why: A fast wave can be a whole pass ahead of a slow one, which then reads the next tile.
  target: gfx1100
  example: >-
    v_lshlrev_b32 v1, 2, v0; v_xor_b32 v2, 0x100, v1; .Lpass:; ds_store_b32 v1, v3; s_waitcnt lgkmcnt(0); s_barrier;
    ds_load_b32 v3, v2; s_waitcnt lgkmcnt(0); <s_barrier>; s_cmp_eq_u32 s2, 0; s_cbranch_scc1 .Lpass
in-flight-at-barrier:
  finds: An access that may be in flight at a barrier, when another wave touches the same memory after it.
  why: A barrier waits for waves, and not for their accesses.
  target: gfx942
  example: >-
    v_lshlrev_b32 v1, 2, v0; v_xor_b32 v2, 0x100, v1; ds_write_b32 v1, v0; <s_waitcnt lgkmcnt(0)>; s_barrier;
    ds_read_b32 v3, v2
copy-in-flight:
  finds: A copy into LDS and another access to the same bytes, by one wave, with no wait between.
  why: A copy reaches LDS by a path of its own, so the two can happen in either order.
  target: gfx950
  example: >-
    v_and_b32 v1, 63, v0; v_lshlrev_b32 v1, 2, v1; s_mov_b32 m0, 0; s_nop 0; buffer_load_dword v1, s[4:7], 0 offen lds;
    <s_waitcnt vmcnt(0)>; ds_read_b32 v3, v1

flag-before-data:
  finds: A flag that is raised while the data before it may be in flight.
  why: Stores to different addresses finish in any order, so a reader can see the flag and then old data.
  target: gfx1201
  example: >-
    global_store_b32 v0, v0, s[0:1]; <s_wait_storecnt 0>; v_mov_b32 v2, 1;
    global_store_b32 v3, v2, s[2:3] scope:SCOPE_DEV
flag-before-other-waves:
  finds: A flag that one wave raises while the other waves' data may be unwritten or in flight.
  why: A release covers its own wave. The others must finish their stores and then meet it at a barrier.
  target: gfx1201
  example: >-
    global_store_b32 v0, v0, s[0:1]; s_wait_storecnt 0; <s_barrier_signal -1; s_barrier_wait -1>;
    v_cmpx_eq_u32 0, v0; v_mov_b32 v2, 1; global_store_b32 v3, v2, s[2:3] scope:SCOPE_DEV
flag-without-write-back:
  finds: A flag that is raised while its data may rest in a cache, or while the write-back of that cache is in flight.
  why: An ordinary store stops in L2. The host cannot see it there, and on an MI300 nor can the GPU's other dies.
  target: gfx942
  example: >-
    global_store_dword v0, v0, s[0:1]; <buffer_wbl2 sc1>; s_waitcnt vmcnt(0); v_mov_b32 v2, 1;
    global_store_dword v3, v2, s[2:3] sc1
read-without-acquire:
  finds: Another workgroup's data, read after its flag or a count with no acquire, or through the scalar cache.
  why: The reader's cache may still hold the line from before the data was written.
  target: gfx942
  example: >-
    .Lspin:; global_load_dword v2, v3, s[2:3] sc1; s_waitcnt vmcnt(0); v_cmp_ne_u32 vcc, 1, v2; s_cbranch_vccnz .Lspin;
    <buffer_inv sc1>; global_load_dword v4, v0, s[0:1]
acquire-before-flag:
  finds: A cache that is emptied while the load of a flag may be in flight.
  why: Another wave can fill the cache with old data again before the flag arrives.
  target: gfx942
  example: global_load_dword v0, v[8:9], off sc1; <s_waitcnt vmcnt(0)>; buffer_inv sc1
poll-without-scope:
  finds: A loop that waits on a load with no scope.
  why: The load can hit the same stale cache line for ever. The nontemporal builtin gives a hint, and no scope.
  target: gfx942
  example: >-
    .Lspin:; global_load_dword v0, v[8:9], off nt <sc1>; s_waitcnt vmcnt(0); v_cmp_eq_u32 vcc, 0, v0;
    s_cbranch_vccnz .Lspin
foreign-descriptor:
  finds: A buffer descriptor whose last word is wrong for this GPU, such as another family's.
  why: The fields of that word differ between families. With the wrong ones, loads return zeros and stores are dropped.
  target: gfx1100
  example: s_mov_b32 s7, 0x20000; <s_mov_b32 s7, 0x31004000>; buffer_load_b32 v2, v1, s[4:7], 0 offen

replayed-clause:
  finds: A run of loads in which one overwrites another's address, in code that is built for XNACK.
  why: After a page fault the hardware runs the whole run again, with the address already overwritten.
  target: gfx90a:xnack+
  example: global_load_dword v0, v[8:9], off; <s_nop 0>; global_load_dword v8, v[6:7], off
replayed-source:
  finds: A register that is overwritten while a page fault may still run an access that reads it again.
  why: The second run would use the new value.
  target: gfx1250
  example: global_store_b32 v1, v0, s[0:1]; <s_wait_xcnt 0>; v_mov_b32 v0, 0
replayed-atomic:
  finds: An atomic that a page fault in an earlier access may run twice.
  why: The hardware runs everything since the last wait for addresses again.
  target: gfx1250
  example: global_store_b32 v1, v0, s[0:1]; <s_wait_xcnt 0>; global_atomic_add_u32 v3, v2, s[2:3]

matrix-result:
  finds: The result of a matrix instruction, used too soon.
  why: &unchecked The hardware does not check this dependency. The compiler pads its own code, but not inline asm.
  target: gfx942
  example: >-
    v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[20:21], 0; <s_nop 10>; global_store_dword v[18:19], v3, off
matrix-source:
  finds: A source of a matrix instruction that is written too soon before it, or overwritten too soon after.
  why: *unchecked
  target: gfx942
  example: v_mov_b32 v20, 0; <s_nop 1>; v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[20:21], 0
dot-result:
  finds: The result of a dot product, used too soon.
  why: *unchecked
  target: gfx942
  example: v_dot2_f32_f16 v0, v1, v2, v3; <s_nop 2>; v_mov_b32 v5, v0
transcendental-result:
  finds: The result of an exponential, a reciprocal or the like, used too soon.
  why: *unchecked
  target: gfx950
  example: v_exp_f32 v0, v1; <s_nop 0>; v_mov_b32 v5, v0
partial-result:
  finds: A register of which only a part was written, used too soon.
  why: *unchecked
  target: gfx942
  example: v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD; <s_nop 0>; v_mov_b32 v5, v0
scalar-result:
  finds: A scalar register that is read too soon after it was written.
  why: *unchecked
  target: gfx942
  example: v_readlane_b32 s4, v0, 1; <s_nop 1>; v_mov_b32 v1, s4
scalar-base:
  finds: A memory instruction whose scalar address a vector instruction has just written.
  why: *unchecked
  target: gfx942
  example: v_readfirstlane_b32 s4, v0; <s_nop 4>; global_load_dword v1, v2, s[4:5]
scalar-overwritten:
  finds: A scalar register that is overwritten while an access may still read it.
  why: *unchecked
  target: gfx1010
  example: global_load_dword v0, v[8:9], off; <s_waitcnt vmcnt(0)>; s_mov_b32 exec_lo, s2
store-data:
  finds: The data of a wide store, overwritten too soon.
  why: A store of more than 8 bytes reads its data late, so it would write the new value.
  target: gfx942
  example: global_store_dwordx4 v[8:9], v[0:3], off; <s_nop 1>; v_mov_b32 v2, 0
m0:
  finds: The register m0, used too soon after it was written.
  why: *unchecked
  target: gfx950
  example: s_mov_b32 m0, 0; <s_nop 0>; global_load_lds_dword v1, s[4:5]
hardware-register:
  finds: A hardware register, such as MODE, that is used too soon after it was set.
  why: *unchecked
  target: gfx1250
  example: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), 5; <s_nop 0>; s_set_vgpr_msb 0x40
dpp:
  finds: Lanes that are exchanged by DPP too soon after a write.
  why: *unchecked
  target: gfx942
  example: v_mov_b32 v0, 1; <s_nop 1>; v_mov_b32_dpp v1, v0 row_shr:1
lane-select:
  finds: A lane that is read or chosen too soon after a write.
  why: *unchecked
  target: gfx900
  example: v_readfirstlane_b32 s4, v0; <s_nop 3>; v_readlane_b32 s5, v1, s4
permlane:
  finds: Lanes that are permuted too soon after a write.
  why: *unchecked
  target: gfx950
  example: v_mov_b32 v0, 1; <s_nop 1>; v_permlane32_swap_b32 v0, v1
mask-write:
  finds: In wave64 on RDNA 3, a register that was a mask, read too soon after it was written again.
  why: *unchecked
  target: gfx1100
  example: v_cndmask_b32 v1, v2, v3, s[2:3]; s_mov_b32 s3, 0; <s_waitcnt_depctr 0xfffe>; v_mov_b32 v4, s3
lds-branch:
  finds: On RDNA 1, an LDS access and a global one with a branch between them and no wait.
  why: *unchecked
  target: gfx1010
  example: >-
    global_store_dword v[8:9], v0, off; <s_waitcnt_vscnt null, 0>; s_cbranch_scc1 .Lend; ds_write_b32 v1, v0; .Lend:
register-release:
  finds: The message that gives a wave's registers back, with no wait state before it.
  why: *unchecked
  target: gfx1100
  example: v_mov_b32 v0, 0; <s_nop 0>; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
expert-mode:
  finds: In scheduling mode 2, a memory instruction and arithmetic that share a register with no wait.
  why: That mode turns the hardware's own check off, and leaves it to the code.
  target: gfx1201
  example: >-
    s_setreg_imm32_b32 hwreg(26, 0, 2), 2; v_mov_b32 v8, 0; <s_wait_alu depctr_va_vdst(0)>;
    global_load_b32 v0, v[8:9], off
scratch-base:
  finds: The base of scratch memory, read too soon after s102 or s103 was written.
  why: *unchecked
  target: gfx1250
  example: s_mov_b32 s102, 0; <s_wait_alu 0xf1fe>; s_mov_b32 s0, src_flat_scratch_base_lo
barrier-arrival:
  finds: An asynchronous arrival at a barrier, beside an access that may still read its sources.
  why: *unchecked
  target: gfx1250
  example: ds_atomic_async_barrier_arrive_b64 v1; <s_wait_alu depctr_vm_vsrc(0)>; v_mov_b32 v5, v0
