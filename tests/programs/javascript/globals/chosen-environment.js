// An environment that is asked for adds its globals.
// options: --env jquery
/*status built-in*/$("p");
