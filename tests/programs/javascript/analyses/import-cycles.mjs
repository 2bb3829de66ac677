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
import "./h.mjs"; // warning: import-cycle
// file: h.mjs
import "./i.mjs"; // warning: import-cycle
// file: i.mjs
import "./g.mjs"; // warning: import-cycle
import "./k.mjs";
// file: j.mjs
import "./k.mjs";
import "./b.mjs";
// file: k.mjs
import "./l.mjs";
// file: l.mjs
// file: m.mjs
import "./b.mjs";
import "./0.mjs";
// file: 0.mjs
import "./a.mjs";
// holds: cycle_of("d.mjs", "b.mjs")
// holds: cycle_of("i.mjs", "g.mjs")
// never: cycle_of("a.mjs", _)
// never: leads_on("a.mjs", _)
// never: leads_on("b.mjs", _)
// never: leads_on("k.mjs", _)
// never: leads_on("0.mjs", _)
// holds: around_hub("c.mjs")
// never: leads_on("c.mjs", _)
// never: leads_on("h.mjs", "g.mjs")
// file: n.mjs
import "./h.mjs";
