// An unused parameter is needed only if a later one is used.
// options: --warn shadowing,unused
export function measure(
  placeholder,
  used,
  last, // warning: lint-unused
) { return used; }
