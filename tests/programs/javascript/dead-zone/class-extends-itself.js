// A class has no value while its `extends` clause runs.
class Loop extends Loop {} // error: dead-zone
