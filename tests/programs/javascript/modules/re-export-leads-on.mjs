// A re-export declares nothing, and yet stands for another file's declaration.
// holds: links_to(_, _)
// holds: shown_over(_, _)
// file: index.mjs
export { default as stack } from "./stack.mjs";
// file: stack.mjs
const stack = [];
export { stack as default };
