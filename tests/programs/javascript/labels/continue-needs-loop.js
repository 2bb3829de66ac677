// `continue` may name only the label of a loop.
/*def outer*/outer: for (;;) {
  block: { continue block; } // error: continue-non-loop
  continue /*use outer*/outer;
}
