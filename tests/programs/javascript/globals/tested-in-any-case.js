// If case does not matter, testing another spelling of a known global does not make it optional.
// options: --rules case-insensitive
typeof /*status built-in*/ /*mark tested*/math;
// never: excused(@tested, "optional")
