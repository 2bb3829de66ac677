// `import()` of a literal is followed through `await` and `then`.
// file: main.mjs
const { size } = await import("./lib.mjs");
const /*def whole*/whole = await import("./lib.mjs");
import("./lib.mjs").then(({ size }) => /*origin size*/size);
import("./lib.mjs").then(lib => lib.absent); // warning: no-such-member
import("./lib.mjs").absent;
/*origin size*/size, whole;
// holds: origin(@whole, _)
// file: lib.mjs
export const /*def size*/size = 1;
