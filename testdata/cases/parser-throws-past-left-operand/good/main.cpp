
struct Expr {
    int value;
};

struct SyntaxError {
    char at;
};

static void expect(const char *&p, char c) {
    if (*p != c)
        throw SyntaxError{*p};
    ++p;
}

static Expr *statement(const char *p) {
    int v = *p++ - '0';
    expect(p, ';');
    Expr *e = new Expr{v};
    return e;
}

int main() {
    try {
        delete statement("4,");
    } catch (const SyntaxError &) {
        return 1;
    }
}
