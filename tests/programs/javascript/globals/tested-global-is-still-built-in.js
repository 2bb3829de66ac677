// Testing a known global with `typeof` does not make it optional.
typeof /*status built-in*/ /*mark tested*/Math;
// never: excused(@tested, "optional")
