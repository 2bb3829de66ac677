// Each import within a group of files that lead to one another is reported, and no other.
// options: --rules import-cycles
// file: a.mjs
import "./b.mjs";
// file: b.mjs
import "./d.mjs"; // warning: import-cycle
// file: c.mjs
import "./b.mjs"; // warning: import-cycle
import "./e.mjs";
// file: d.mjs
import "./c.mjs"; // warning: import-cycle
import "./f.mjs";
// file: e.mjs
import "./e.mjs"; // warning: import-cycle
// file: f.mjs
import "./g.mjs";
// file: g.mjs
// holds: cycle_of("d.mjs", "b.mjs")
// never: cycle_of("a.mjs", _)
// never: leads_on("c.mjs", "b.mjs")
// never: leads_on("f.mjs", _)
