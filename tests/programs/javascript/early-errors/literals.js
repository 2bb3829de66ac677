// Escapes, flags and digits.
// holds: shown_as(_, "early-error")
// never: escapes(@plain, _)
let a = String.raw`C:\users\me \1`, b = "\\u \u{10FFFF} \x41 \u0041 \0 \1", c = `\0 \n`;
`C:\users\me`; // error: early-error
`\1`; // error: early-error
"\xZ"; // error: early-error
"\u{110000}"; // error: early-error
/a/gg; // error: early-error
/a/uv; // error: early-error
/a/x; // error: early-error
/a/dgimsuy; /a/; /a/g; /a/i;
3x; // error: early-error
a.b\u0020; // error: early-error
a.\u0023b; // error: early-error
a.\uD800\uDC00; // error: early-error
a.\u0062; `\u0020`;
/*mark plain*/"plain"; '\u0062';
