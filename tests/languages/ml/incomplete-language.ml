(* A kind that cannot be looked up is the language's mistake, and is told once. *)
(* options: --rules slips.dl *)
let a = () (* error: no-name *)
let b = ()
let c = (*status not-looked-up*)1 (* error: no-namespace *)
let d = 2
