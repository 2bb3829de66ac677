// options: --warn shadowing,unused
import spare from "a"; // warning: lint-unused
export const size = 1;
export function measure(placeholder, used, last) { // warning: lint-unused
  const size = used; // warning: lint-shadowing
  { { return size; } }
}
export const nested = (size) => (size) => size; // warning: lint-shadowing, lint-shadowing, lint-unused
