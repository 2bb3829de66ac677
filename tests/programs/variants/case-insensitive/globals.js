// A known global may be spelled in any case.
// options: --rules case-insensitive
/*status built-in*/MATH.abs(/*status built-in*/Infinity);
