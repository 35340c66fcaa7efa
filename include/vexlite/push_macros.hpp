// Sets aside other libraries' macros that are also names here, until pop_macros.hpp. Qt has emit, signals
// and slots, Windows min and max, and Apple check.

#pragma push_macro("check")
#undef check
#pragma push_macro("emit")
#undef emit
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
#pragma push_macro("signals")
#undef signals
#pragma push_macro("slots")
#undef slots
