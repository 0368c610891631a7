namespace jfr {}
