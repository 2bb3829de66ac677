// A function with no name takes the one that it is given.
// holds: opens(@arrow, _)
// never: opens(@named, _)
// never: opens(@fallback, _)
// holds: shown_name(_, "arrow")
// holds: shown_name(_, "assigned")
// holds: shown_name(_, "key")
// holds: shown_name(_, "fallback")
// holds: shown_name(@body, "method")
// never: shown_name(@added, _)
// never: shown_name(@left, _)
// never: shown_name(@condition, _)
// never: shown_name(@static, _)
// holds: shown_at(_, @method)
// holds: shown_over(@static, _)
const /*def arrow*/arrow = (() => 1), /*def named*/named = function own() {};
let assigned;
assigned = class {};
assigned += /*scope added*/() => 1;
/*scope left*/class Other {}
for (assigned in /*scope condition*/function () {});
({ key: function () {}, /*mark method*/method(/*def fallback*/fallback = () => 1) /*scope body*/{} });
(class { /*scope static*/static {} });
