// Valid code that the tree-sitter grammar refuses or misreads.
import { catch as /*def caught*/caught } from "a";
export { /*use caught*/caught as if };
export * as class from "b";
export { c } from "c" with { type: "json" };
export default function () {}let /*def after*/after
let
  { /*def pattern*/pattern } = /*use after*/after
class Fields {
  first
  [/*use pattern*/pattern]
  second
  *third() {}
  accessor fourth = 1
}
for (using /*def resource*/resource = after; ; ) /*use resource*/resource
let /*def using*/using, /*def inside*/in_b
/*use using*/using = 1
/*use inside*/in_b = (undefined => 1)
;[(/*use after*/after)] = [String.raw`\unicode ${/*use after*/after}`]
await [after]
