// Text that only looks like a comment silences nothing.
one("// resolve-ignore: missing-declaration"); // error: not-defined
two(`/* resolve-ignore: missing-declaration */`); // error: not-defined
