// See push_macros.hpp.

#pragma pop_macro("check")
#pragma pop_macro("emit")
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("signals")
#pragma pop_macro("slots")
