// A stand-in for the few declarations of Composable Kernel that the drop-in header uses.
#pragma once

namespace ck {

using index_t = int;
using long_index_t = long long;
using half_t = _Float16;
using bhalf_t = unsigned short;
struct pk_i4_t { unsigned char data; };

enum struct AddressSpaceEnum { Generic, Global, Lds, Sgpr, Vgpr };
enum struct InMemoryDataOperationEnum { Set, AtomicAdd, AtomicMax, Add };

} // namespace ck
