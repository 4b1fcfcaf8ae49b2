// Reads a judge's input.

// part: read_int
long long read_int() {
    long long n = 0;
    cin >> n;
    return n;
}

// part: read_natural
// The law does not speak of negative numbers.
long long read_natural() {
    long long n = read_int();
    assert(n >= 0);
    return n;
}

// part: read_word
string read_word() {
    string word;
    cin >> word;
    for (unsigned char letter : word)
        if (letter > 127) abort();  // A `string` would count it as several.
    return word;
}

// part: is_over
// Whether the input is over, or goes on with the tokens of `ending`. It is held in memory, to look ahead in.
bool is_over(const vector<string>& ending) {
    static stringstream whole;
    if (cin.rdbuf() != whole.rdbuf()) whole << cin.rdbuf(), cin.rdbuf(whole.rdbuf());
    if ((cin >> ws).eof()) return true;
    auto start = cin.tellg();
    bool is_ending = !ending.empty();
    string word;
    for (const string& token : ending) is_ending = is_ending && cin >> word && word == token;
    cin.clear(), cin.seekg(start);
    return is_ending;
}
