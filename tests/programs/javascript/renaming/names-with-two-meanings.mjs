// A shorthand, and an import or export with no `as`, is also another name.
// holds: also_names(@imported, "import")
// never: also_names(@aliased, _)
// holds: also_names(@exported, "export")
// never: also_names(@exported, "import")
// never: also_names(@plain, _)
// holds: reserved("interface")
// holds: reserved("eval")
import { /*def imported*/a, b as /*def aliased*/c } from "a";
export { /*mark exported*/a };
/*mark plain*/c;
