// A parameter has no value while its own default runs.
function measure(size = size) {} // error: dead-zone
