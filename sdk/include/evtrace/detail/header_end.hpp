// Undoes header_begin.hpp.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("check")
#pragma pop_macro("noinline")
#pragma pop_macro("always_inline")
#pragma pop_macro("packed")

#pragma pack(pop)
