// A local variable hides an outer one of its name, in nested blocks too.
// options: --warn shadowing,unused
export const size = 1;
export function measure() {
  const size = 2; // warning: lint-shadowing
  { { return size; } }
}
