// `let` declares the names of a pattern that stands on the next line.
let /*def source*/source = {}
let
  { /*def pattern*/pattern } = /*use source*/source
;/*use pattern*/pattern
