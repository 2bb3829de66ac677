// A comment silences a code on the line that it shares with the program, or on the next if it stands alone.
one; // resolve-ignore: missing-declaration
two; // error: not-defined
// resolve-ignore: missing-declaration
three;
four; // error: not-defined
/* resolve-ignore: missing-declaration */ five;
six; // error: not-defined
/*
 * resolve-ignore: missing-declaration
 */
seven;
/* resolve-ignore: missing-declaration */ /* Another comment is no company. */
eight;
// resolve-ignore: missing-declaration

nine; // error: not-defined
