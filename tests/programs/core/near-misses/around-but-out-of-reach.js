// A label around a function has not closed, and is out of reach.
/*def outer*/outer: for (;;) {
    (() => { break /*rejected outer:reject-out-of-reach*//*mark use*/outer; })(); // error: undeclared-label
}
// never: namesake_apart(@use, _, _)
