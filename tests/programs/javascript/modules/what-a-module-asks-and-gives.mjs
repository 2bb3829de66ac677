// These rows are what other modules are fetched by, and what they are told of this one.
// holds: is_module(_)
// holds: specifies(_, "a", "import")
// never: specifies(_, "\\u0061", _)
// holds: requests(@first, "default", _)
// never: requests(@first, "first", _)
// holds: requests(@second, "named", _)
// never: requests(@second, "n\\u0061med", _)
// never: requests_all(@second, _)
// holds: requests_all(@whole, _)
// holds: exports_local(_, "listed", "top")
// holds: exports_node("listed", @top)
// holds: exports_node("direct", @direct)
// never: export(_, "Named")
// holds: shown_as(@direct, "export")
// holds: module_level(@top, "top")
// never: module_level(_, "inner")
import /*def first*/first, { n\u0061med as /*def second*/second } from "\u0061";
import * as /*def whole*/whole from "b";
let /*def top*/top;
{ var nested; let inner; }
export { top as listed };
export const /*def direct*/direct = 1;
export default class Named {}
