// What integers of either width do when they run out.

// part: too_large
[[noreturn]] void too_large() {
    cerr << "An integer is too large for this program. `export --lang python` writes one without that limit.\n";
    abort();
}
