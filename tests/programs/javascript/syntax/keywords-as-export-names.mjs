// The name that a module exports may be a keyword.
import { catch as /*def caught*/caught } from "a";
export { /*use caught*/caught as if };
export * as class from "b";
