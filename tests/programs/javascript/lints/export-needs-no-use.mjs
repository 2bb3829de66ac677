// Other modules may use an export, so it needs no use in its own.
// options: --warn shadowing,unused
export const size = 1;
export function measure() {}
