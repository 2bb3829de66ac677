// holds: called(@plain)
// holds: called(@wrapped)
// holds: called(@optional)
// never: called(@argument)
// holds: use_kind(@stepped, "read")
// holds: use_kind(@stepped, "write")
// holds: use_kind(@added, "read")
// never: use_kind(@assigned, "read")
// never: use_kind(@looped, "read")
// holds: use_kind(@tested, "typeof")
// never: uses(_, "g", _)
let f;
/*mark plain*/f(/*mark argument*/f); ((/*mark wrapped*/f))(); /*mark optional*/f?.();
/*mark stepped*/f++; (/*mark added*/f) += 1; /*mark assigned*/f = 1; for (/*mark looped*/f of []);
typeof (/*mark tested*/f);
(g = 1) => 1;
