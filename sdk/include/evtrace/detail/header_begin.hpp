// Opens each public header, and header_end.hpp closes it. In between, what code ported from Windows
// has defined, or has set by #pragma pack, is put aside.

// First, because libstdc++ undefines min and max once, and they must not come back after that.
#include <cstddef>

#pragma pack(push)
#pragma pack()

#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("check")
#undef check
#pragma push_macro("noinline")
#undef noinline
#pragma push_macro("always_inline")
#undef always_inline
#pragma push_macro("packed")
#undef packed
