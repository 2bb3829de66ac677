// Each parameter hides the nearest declaration of its name, which may leave that one unused.
// options: --warn shadowing,unused
export const size = 1;
export const nested =
  (size) => // warning: lint-shadowing, lint-unused
  (size) => size; // warning: lint-shadowing
