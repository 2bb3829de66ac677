// A re-export may carry import attributes.
export { c } from "c" with { type: "json" };
