# What each key of a spec means, by the name of its section's type. The JSON Schema and the manual are made from this.
# `source` means the same everywhere, so it stands once.
source: Where this section's facts come from. The generated headers cite it.

Family:
  format: The version of the spec format. New specs say 2.
  family: The family's name. --arch takes it.
  isa: The instruction set. It is nearly always inherited.
  inherits: The spec that this one starts from, by any name that --arch takes for one family.
  description: A few words for people, such as "CDNA 3 (MI300)". It is not inherited.
  aliases: Other names for the whole family. They are not inherited.
  processors: The compiler's names for the GPUs. A spec with none is only a parent. They are not inherited.
  products: Product names, in lower case with no spaces, each with its processor. They are not inherited.
  generations: Names for groups of processors. Several specs may add to one group. They are not inherited.
  wave: Wavefronts (warps).
  cache: The cache of global memory, as device_info.hpp reports it.
  policy: The cache bits or qualifiers that give each scope and each hint.
  coherence: The enumerators of AmdBufferCoherenceEnum.
  access: Accesses through a pointer.
  waits: The wait counters, and which kind of access each one counts.
  assembly: How to read this instruction set's assembly and drive its compiler. It is nearly always inherited.
  descriptor: AMD only. The buffer descriptor. Without it, hinted and 16-byte accesses are slow volatile ones.
  atomics: The atomics that the hardware has. Every other becomes a compare-and-swap loop.
  hazards: AMD only. The padding and waits that the compiler puts round its own accesses.
  fences: NVIDIA only. The fence instructions.
  backends: The cache types that cache_type(backend) gives. Only the root spec's are used.
  syntax: AMD only. Limits of the instructions and builtins. It is nearly always inherited.
  sync: The instructions behind barriers, the clock and a trap.
  lds: AMD only. Builtins that copy into LDS from a pointer, and transposing loads.
  ordered: NVIDIA only. Loads, stores and atomics with a scope and an order.
  copies: NVIDIA only. Asynchronous copies into shared memory, and the prefetch.
  pipeline: AMD only. The hazards that audit looks for.

Wave:
  sizes: The wave sizes, with the compiler's default first.
  dual_issue: Whether the compiler pairs vector instructions (VOPD).

Cache:
  type: As SYCL's global_mem_cache_type.
  line_size: The size of an L2 cache line, in bytes. Leave it out if it is not established.

Policy:
  load: The modifiers of loads.
  store: The modifiers of stores.
  atomic: The modifiers of read-modify-writes, by scope.
  fields: AMD only. The fields of the cache operand that the buffer builtins take.
  respell: Combinations of modifiers that the assembler spells another way, each with that spelling.
  group_in_mode: The modifiers of group scope under a compiler mode, such as cumode or tgsplit.

Modifications:
  wave: The modifiers of wave scope, with spaces between them, or "".
  group: The modifiers of workgroup scope.
  device: The modifiers of device (agent) scope.
  system: The modifiers of system scope.
  non_temporal: The modifiers that this hint adds. With none, the hint is dropped.
  high_temporal: The modifiers that this hint adds. With none, the hint is dropped.

Field:
  bits: Its place in the operand, as one bit or as high:low.
  meaning: A few words, for the headers' comments.
  words: The assembler's word for each value. A field with no words is a flag that is spelled as its name.

FieldWord:
  value: The field's value.
  meaning: A few words, for the headers' comments.
  only: Set this if only loads or only stores have the word.

Coherence:
  enumerators: Each enumerator's value in Composable Kernel.
  claims: The scope that an enumerator promises if its name starts with a given word.
  ck_tile: The enumerators that only ck_tile has, or that have another value there.

Access:
  splits_generic: Whether the compiler splits a wide access into dwords when its address may be private.
  prefetches: Whether __builtin_prefetch gives an instruction that cannot fault.
  serial_system_stores: Whether the compiler waits for everything before a system-scope store that is not an atomic.
  store: Only with serial_system_stores. The store of each size, which the headers then write in asm.
  no_base: For accesses in asm, the operand that stands for no scalar base.
  pair: NVIDIA only. The type and the move instruction of a 16-byte register.

Waits:
  loads: The counter of global loads. On NVIDIA, the scope of the fence that wait_loads is.
  stores: The same for global stores.
  lds: The same for LDS accesses.
  scalar: The counter of scalar loads.
  samples: The counter of image samples, if that is not the counter of loads.
  rays: The counter of ray intersections, if that is not the counter of loads.
  counters: Every counter, by the assembler's name for it.
  immediate: The counters of the combined wait, in the order of waitcnt_immediate's arguments.
  writes_in_order: Whether loads fill their registers in the order of their issue.
  group_spans_caches: Whether the waves of one workgroup may use different vector caches.

Counter:
  bits: Its bits in the combined wait, with the low part first.
  instruction: Its own wait instruction, as written before the count.
  width: The width of the count that its own instruction takes, in bits.
  intrinsic: LLVM's intrinsic for that instruction. With one, the compiler sees the wait and does not repeat it.

Descriptor:
  base: The bits of the buffer's address.
  size: The bits of the buffer's size in bytes.
  word3: The constant part of the last dword.
  copy_to_lds: The bytes for each lane that a buffer load can copy into LDS.
  no_merge: A bit of the cache operand that keeps LLVM from merging accesses, and is not part of the instruction.
  fields: The fields by which explain and audit judge someone else's word 3.

DescriptorField:
  bits: Its place in word 3.
  must_be: The only right value.
  must_not_be: The only wrong value.
  otherwise: What a wrong value does.

Atomics:
  buffer: AMD only. The atomics that a buffer instruction has.
  system: The atomics that work at system scope. On AMD GPUs these are the ones that PCIe supports.
  floats_in_any_memory: AMD only. Whether atomics on floats work in fine-grained and managed memory too.
  pointer: NVIDIA only. The instruction of each atomic that returns nothing.
  swap: NVIDIA only. The compare-and-swap of each size.
  space: NVIDIA only. The qualifier of global memory, which goes in place of {space}.

Hazards:
  clause: The wait states that end a run of loads which a page fault may replay (XNACK).
  before_store: The counters that the compiler waits on before a store or an atomic.

Syntax:
  narrow_store: The most bytes that a store can have without the store-data hazard.
  address_bits: The width of a global address. LDS and private memory lie above every such address.
  longest_sleep: The largest operand of the sleep instruction.
  read_group: The mask of sched_group_barrier for loads from global memory.
  discarding: Modifiers with which a load may throw dirty data away. The headers never give one to a load.
  apertures: For the GPUs that have no register for where LDS lies. Only the built-in value is used.
  packs_thread_ids: Whether a kernel gets all three thread IDs in one register.

Apertures:
  macro: The macro that the compiler defines for those GPUs.
  lds_argument: The offset of the hidden kernel argument that has the upper half of LDS's flat address.

Sync:
  barrier: AMD only. The workgroup barrier. With two lines, the first arrives and the second waits.
  drains_before_barrier: AMD only. Whether the compiler waits for every access before its own barrier.
  clock: The instructions that read a steady clock into {result}. Without them, wall_clock does not compile.
  trap: AMD only. The instructions that stop a kernel, where __builtin_trap cannot be used.
  write_back: AMD only. The instruction that a system-scope release needs, for audit.
  device_write_back: AMD only. The same at device scope, where a GPU has more than one last-level cache.
  invalidate: AMD only. The instructions that a device-scope acquire needs, for audit.
  lane: NVIDIA only. The instruction that reads the lane's number into {result}.
  sleep: NVIDIA only. The instruction that sleeps for {count} nanoseconds.
  sleep_unit: NVIDIA only. The nanoseconds in one unit of backoff.
  named_barrier: NVIDIA only. The barrier that takes an ID and a number of threads.

Lds:
  copies: The builtin that copies from a pointer into LDS, by the bytes for each lane.
  copy_counter: The counter of those copies.
  global_copies: The bytes for each lane that a global load can copy into LDS. Each must be in descriptor.copy_to_lds.
  copies_in_asm: For compilers that wait for a copy too soon, the mnemonic of each size and any modifier after it.
  transposed: The builtins that load and transpose across the wave.

TransposedLoad:
  space: The memory that it reads.
  element: The bytes of one element.
  size: The bytes of one lane's result.

Fences:
  instructions: The fence that acquires and releases, by scope.
  acquire: A fence that only acquires, with {scope} in it.

Ordered:
  scopes: The qualifier of each scope.
  orders: The qualifier of each order.
  any_memory: The qualifier of a volatile access.
  read_only: The qualifier of a load through the read-only cache.
  load: The load of each size, with {scope}, {space} and {hint} in it.
  store: The store of each size.
  fetch: The instruction of each atomic that returns the old value.
  total_fence: The sequentially consistent fence.
  loses_scope: Hints with which ptxas drops a load's scope. A policy that gives one to loads is an error.

Copies:
  since: The number of the first processor that has these copies.
  start: The copy of each size.
  commit: The instruction that ends a group of copies.
  wait: The instruction that waits for groups.
  prefetch: The prefetch instruction.

Backends:
  cache_types: The cache type of each SYCL back end.

Pipeline:
  groups: Named sets of instructions, which the hazards refer to.
  passes: How many passes each matrix instruction takes, by a pattern for its mnemonic.
  half_the_passes: A group whose instructions take half as many.
  hazards: Pairs of instructions that must be kept apart.

Group:
  kinds: It has the instructions of these kinds.
  match: It has the instructions whose mnemonics match these patterns.
  but: It lacks the instructions of these groups.
  having: Each of its instructions has an operand that matches one of these patterns.
  writing: Each of its instructions writes a register of this kind.

Hazard:
  rule: The name of the audit rule that reports it.
  name: The name that AMD or LLVM gives the hazard.
  level: An error is wrong by AMD's guides. A warning is only LLVM's caution.
  says: The finding's message, which follows the register's name if there is one.
  fix: The instruction that mends it. By default that is padding.
  first: The groups of the first instruction.
  second: The groups of the second instruction.
  first_uses: Which of the first instruction's operands must share a register with the second's.
  second_uses: Which of the second instruction's operands must share that register.
  registers: The kind of the shared register.
  overlap: Whether the two operands must overlap in any way, only in part, or exactly.
  same_register: Whether the two must name the same hardware register.
  other_mnemonic: Whether the two must have different mnemonics.
  states: The wait states that are needed between the two.
  by_passes: The wait states that are needed, by the number of passes of the first instruction.
  counting: Only this group's instructions count as wait states.
  until: An instruction of these groups ends the hazard.
  wait: A wait on one of these counters ends the hazard.
  across: The hazard needs an instruction of this group between the two.
  once_read_by: The hazard needs an earlier instruction of this group to have read the register.
  once_set_by: The hazard needs an earlier instruction of this group, such as one that sets a mode.
  cleared_by: An instruction of this group, and not of once_set_by, ends that mode.
  wide_mask_of: The hazard needs the first instruction to overwrite what this group took as a 64-bit mask.
  only: The processors that have the hazard, if not all do.
  since: The first clang that pads for it. For older compilers' code, audit prints one note instead of findings.

Assembly:
  processors: A pattern for the names of this instruction set's processors.
  classes: What kind of instruction each mnemonic is. The longest pattern that matches decides.
  oldest: A processor that every compiler knows, with which gfxgen asks a compiler about itself.
  oldest_clang: The oldest clang that makes right code for the family. The headers refuse an older one.
  numbered: The prefix that makes a bare number a processor's name.
  portable: Targets that need no spec, because the portable back end serves them.
  brands: Words that tools print before a product's name.
  editions: Patterns for the words that tools print after a product's name.
  detectors: The programs that list this machine's GPUs, each with its flags.
  triple: LLVM's target triple.
  nop: The instruction that pads.
  longest_nop: The most wait states that one such instruction gives.
  addressing: Modifiers that are about the address, and not about caches.
  scopes: NVIDIA only. The qualifiers of scopes, from the narrowest.
  orders: NVIDIA only. The qualifiers of orders, with the strongest last.
  returning: Patterns for the modifiers with which an atomic returns the old value.
  swapping: NVIDIA only. The qualifier of a compare-and-swap.
  copying: The modifier with which a buffer load writes to LDS.
  synonyms: NVIDIA only. Qualifiers that mean the same as others.
  generic_flag: The compiler flag that a generic processor needs.
  wave_flag: The compiler flag that chooses wave64.
  wave_feature: The assembler's feature for the wave size, without the number.
  wave_key: The key of the wave size in a code object's metadata.
  features: The features that a target ID may have.
  replay_feature: The feature with which a page fault replays a run of loads.
  clause_window: How many instructions of such a run the compiler looks back over.
  half_registers: Whether instructions can name the halves of a register.
  modes: The compiler's modes that change what group scope needs.
  combined_wait: The instruction that waits on several counters.
  waits: Each other wait instruction, as written before its count, with the counters that it waits on.

Mode:
  flag: The compiler's flag for it.
  macro: The macro that the compiler sets in that mode, if any.

InstructionClass:
  match: Patterns for the mnemonics.
  kind: What they do.
  counters: The kinds of access whose counters count them.
  counter: A counter of their own, by name.
  queue: Instructions with one counter and one queue finish in order. With no queue, they finish in any order.
  result: How much of their first operand they write.
  tied: Whether their result replaces their data.
  data_hazard: When a wide one goes on reading its data after its issue.
  copies: Whether they copy into LDS.
