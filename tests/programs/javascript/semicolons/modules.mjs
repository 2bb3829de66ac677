// A line may break anywhere in an import or an export.
import /*def a*/a
from "a"
with { type: "json" }
export
const b = /*use a*/a
export { b as c }
export { d }
from "d"
export default
class {}
(/*use a*/a)
