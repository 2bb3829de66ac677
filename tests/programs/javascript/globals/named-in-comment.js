// A `global` comment names globals that some other script provides.
/* global fromComment, other: writable */
/*status built-in*/fromComment(/*status built-in*/other);
