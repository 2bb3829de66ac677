(* One pattern or one `let` may have a name once; a later `let` may have it again. *)
let f (p, p) = 0 (* error: duplicate-declaration *)
let (*def a*)a = 1 and (*def again*)a = 2 (* error: duplicate-declaration *)
let (*def later*)a = 3
let b = (*use later*)a
module M = struct end
module M = struct end (* error: duplicate-declaration *)
