// If case does not matter, a global is built in however it is spelled.
// options: --rules case-insensitive
/*status built-in*/Math.abs(/*status built-in*/math.PI);
